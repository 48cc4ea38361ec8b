package dev.calve.jobs.worker;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.Retries;
import dev.calve.core.settings.CalveSettings;
import dev.calve.jobs.problem.FileChangedException;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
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
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes requests from a mailbox, runs them side by side, and writes back progress and results. */
final class MailboxServer {
  private static final Logger LOG = LoggerFactory.getLogger(MailboxServer.class);
  private static final Duration BEAT = Duration.ofMillis(500);
  private static final Duration ORPHANED = Duration.ofMinutes(5);

  private final JavaSparkContext spark;
  private final WorkerEnvironment environment;
  private final Storage storage;
  private final Mailbox mailbox;
  private final Duration idleLimit;
  private final Retries retries;
  private final Map<String, JobContext> running = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable CalveException> unanswered = new AtomicReference<>();
  private final Set<String> taken = new HashSet<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "calve-job");
            thread.setDaemon(true);
            return thread;
          });

  MailboxServer(
      JavaSparkContext spark,
      WorkerEnvironment environment,
      Storage storage,
      Mailbox mailbox,
      Retries retries) {
    this.retries = retries;
    this.spark = spark;
    this.environment = environment;
    this.storage = storage;
    this.mailbox = mailbox;
    this.idleLimit = CalveSettings.WORKER_IDLE.in(environment.conf());
  }

  void serve() throws InterruptedException {
    Instant busy = Instant.now();
    Instant heard = Instant.now();
    Instant beaten = Instant.MIN;
    byte[] lastBeat = new byte[0];
    while (!spark.sc().isStopped()) {
      // A coordinator waits as long as its worker lives, so one that cannot answer must end.
      CalveException failure = unanswered.get();
      if (failure != null) {
        throw failure;
      }
      retries.run(this::takeRequests);
      Instant now = Instant.now();
      busy = running.isEmpty() ? busy : now;
      if (now.isAfter(beaten.plus(BEAT))) {
        beaten = now;
        Optional<byte[]> beat = retries.get(() -> storage.read(mailbox.coordinator()));
        // The two sides' clocks need not agree, so only a change counts as a sign of life.
        heard = beat.isPresent() && !Arrays.equals(beat.get(), lastBeat) ? now : heard;
        lastBeat = beat.orElse(lastBeat);
        if (beat.isEmpty()
            || now.isAfter(heard.plus(ORPHANED))
            || now.isAfter(busy.plus(idleLimit))) {
          return;
        }
        retries.run(this::writeProgress);
      }
      Thread.sleep(mailbox.pollInterval().toMillis());
    }
  }

  private void writeProgress() {
    storage.write(mailbox.heartbeat(), Json.bytes(Instant.now()));
    running.forEach(
        (job, context) -> storage.write(mailbox.progress(job), Json.bytes(context.progress())));
  }

  /** A request that has left the inbox was answered or cancelled. */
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
      if (!taken.contains(job) && storage.read(mailbox.result(job)).isEmpty()) {
        JobContext context = new JobContext(spark, environment);
        running.put(job, context);
        threads.execute(() -> answer(job, context));
      }
      taken.add(job);
    }
  }

  private void answer(String job, JobContext context) {
    try {
      spark.setJobGroup(job, "calve " + job, true);
      retries
          .get(() -> storage.read(mailbox.request(job)))
          .map(request -> Json.bytes(result(job, context, request)))
          .ifPresent(result -> retries.run(() -> storage.write(mailbox.result(job), result)));
    } catch (Throwable e) {
      unanswered.set(
          CalveException.failed(
              "Cannot answer job %s: %s".formatted(job, CalveException.describe(e)), e));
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
              .anyMatch(FileChangedException.class::isInstance);
      return Envelope.failure(CalveException.describe(failure), changed);
    }
  }
}
