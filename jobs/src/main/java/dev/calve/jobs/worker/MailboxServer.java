package dev.calve.jobs.worker;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.jobs.JobContext;
import dev.calve.jobs.Site;
import dev.calve.jobs.SourceChanged;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes requests from a mailbox, runs them side by side, and writes back progress and results. */
final class MailboxServer {
  private static final Logger LOG = LoggerFactory.getLogger(MailboxServer.class);
  private static final Duration BEAT = Duration.ofMillis(500);
  private static final Duration ORPHANED = Duration.ofMinutes(5);

  private final JavaSparkContext spark;
  private final Site site;
  private final Storage storage;
  private final Mailbox mailbox;
  private final Duration idleLimit;
  private final Map<String, JobContext> running = new ConcurrentHashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "calve-job");
            thread.setDaemon(true);
            return thread;
          });

  MailboxServer(JavaSparkContext spark, Site site, Mailbox mailbox) {
    this.spark = spark;
    this.site = site;
    this.storage = site.storage();
    this.mailbox = mailbox;
    this.idleLimit =
        Duration.ofSeconds(Long.parseLong(site.conf().getOrDefault(Mailbox.IDLE_SECONDS, "600")));
  }

  void serve() throws InterruptedException {
    Instant busy = Instant.now();
    Instant heard = Instant.now();
    Instant beaten = Instant.MIN;
    byte[] lastWord = new byte[0];
    while (!spark.sc().isStopped()) {
      Instant now = Instant.now();
      takeRequests();
      busy = running.isEmpty() ? busy : now;
      if (now.isAfter(beaten.plus(BEAT))) {
        beaten = now;
        Optional<byte[]> word = storage.read(mailbox.coordinator());
        // The two sides' clocks need not agree, so only a change counts as a sign of life.
        heard = word.isPresent() && !Arrays.equals(word.get(), lastWord) ? now : heard;
        lastWord = word.orElse(lastWord);
        if (word.isEmpty()
            || now.isAfter(heard.plus(ORPHANED))
            || now.isAfter(busy.plus(idleLimit))) {
          return;
        }
        storage.write(mailbox.heartbeat(), Json.bytes(now));
        running.forEach(
            (job, context) -> storage.write(mailbox.progress(job), Json.bytes(context.progress())));
      }
      Thread.sleep(mailbox.pollInterval().toMillis());
    }
  }

  /** A request that has left the inbox was answered, or is called off. */
  private void takeRequests() {
    Set<String> waiting =
        storage.children(mailbox.inbox()).stream()
            .map(StoredFile::name)
            .flatMap(name -> Mailbox.jobOf(name).stream())
            .collect(Collectors.toSet());
    running.keySet().stream().filter(job -> !waiting.contains(job)).forEach(spark::cancelJobGroup);
    taken.retainAll(waiting);
    for (String job : waiting) {
      // An earlier worker on this mailbox may have answered, and its files may be in use.
      if (taken.add(job) && storage.read(mailbox.result(job)).isEmpty()) {
        JobContext context = new JobContext(spark, site);
        running.put(job, context);
        threads.execute(() -> answer(job, context));
      }
    }
  }

  private void answer(String job, JobContext context) {
    try {
      spark.setJobGroup(job, "calve " + job, true);
      storage
          .read(mailbox.request(job))
          .ifPresent(
              request ->
                  storage.write(mailbox.result(job), Json.bytes(result(job, context, request))));
    } finally {
      running.remove(job);
    }
  }

  private static Envelope result(String job, JobContext context, byte[] request) {
    try {
      return Envelope.of(Handlers.run(context, Json.read(request, Envelope.class)));
    } catch (Throwable failure) {
      LOG.error("Job {} failed", job, failure);
      boolean changed =
          Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
              .anyMatch(SourceChanged.class::isInstance);
      return Envelope.failure(CalveException.describe(failure), changed);
    }
  }
}
