package dev.calve.engine.runner;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Job;
import dev.calve.core.job.Mailbox;
import dev.calve.core.status.Progress;
import dev.calve.engine.Observer;
import dev.calve.engine.Waits;
import dev.calve.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands jobs to one warm worker through its mailbox, and starts another when it has gone. */
public final class JobClient implements AutoCloseable {
  private static final Duration BEAT = Duration.ofSeconds(20);

  /** A job failed because a writer changed a file under it. Looking again is the remedy. */
  public static final class Outrun extends CalveException {
    private static final long serialVersionUID = 1L;

    Outrun(String message) {
      super(Kind.UNAVAILABLE, message, null);
    }
  }

  private record Started(Mailbox mailbox, RunningWorker worker) {}

  private final JobRunner runner;
  private final Storage storage;
  private final ScheduledExecutorService beats =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "calve-mailbox");
            thread.setDaemon(true);
            return thread;
          });
  private @Nullable Started started;
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // A beat handles its own failure.
  public JobClient(JobRunner runner, Storage storage) {
    this.runner = runner;
    this.storage = storage;
    beats.scheduleWithFixedDelay(this::beat, BEAT.toSeconds(), BEAT.toSeconds(), TimeUnit.SECONDS);
  }

  /**
   * A new folder that workers can read, for input that belongs in no record. The caller deletes it.
   */
  public String scratchFolder() {
    return runner.mailboxes() + "/scratch-" + UUID.randomUUID();
  }

  /**
   * Lets a local Spark start while the catalog is read. A cluster's worker is sized by its first
   * job.
   */
  public void warmUp() {
    if (runner instanceof LocalRunner) {
      worker(new Workload(0, 0, 0));
    }
  }

  public <R> R run(Job<R> job, Workload workload, Observer observer) {
    Started first = worker(workload);
    Envelope answer = ask(first, job, observer).orElse(null);
    if (answer == null) {
      // It may have gone idle just then, or died of another table's job.
      Started second = worker(workload);
      answer =
          ask(second, job, observer)
              .orElseThrow(() -> CalveException.failed(second.worker().failure()));
    }
    if (answer.error() != null) {
      throw answer.sourceChanged()
          ? new Outrun(answer.error())
          : CalveException.failed("The Spark job failed: " + answer.error());
    }
    return answer.open(job.resultType());
  }

  /** Empty if the worker ended without an answer. */
  private Optional<Envelope> ask(Started started, Job<?> job, Observer observer) {
    Mailbox mailbox = started.mailbox();
    String id = UUID.randomUUID().toString();
    observer.progress(new Progress("waiting for Spark", 0, 0));
    storage.write(mailbox.request(id), Json.bytes(Envelope.of(job)));
    try {
      Progress shown = null;
      while (true) {
        boolean alive = started.worker().alive();
        Optional<byte[]> result = storage.read(mailbox.result(id));
        if (result.isPresent() || !alive) {
          return result.map(bytes -> Json.read(bytes, Envelope.class));
        }
        Progress progress =
            storage
                .read(mailbox.progress(id))
                .map(bytes -> Json.read(bytes, Progress.class))
                .orElse(null);
        if (progress != null && !progress.equals(shown)) {
          observer.progress(progress);
          shown = progress;
        }
        Waits.pause(mailbox.pollInterval());
      }
    } finally {
      // Taking the request away is also how a job is cancelled.
      Waits.evenIfCancelled(
          () ->
              Stream.of(mailbox.request(id), mailbox.result(id), mailbox.progress(id))
                  .forEach(storage::delete));
    }
  }

  private synchronized Started worker(Workload workload) {
    if (closed) {
      throw CalveException.failed("Cancelled.");
    }
    if (started == null || !started.worker().alive()) {
      dismiss();
      Mailbox mailbox = new Mailbox(runner.mailboxes() + "/" + UUID.randomUUID());
      storage.write(mailbox.coordinator(), Json.bytes(Instant.now()));
      started = new Started(mailbox, runner.start(mailbox, workload));
    }
    return started;
  }

  private synchronized void beat() {
    try {
      if (started != null && started.worker().alive()) {
        storage.write(started.mailbox().coordinator(), Json.bytes(Instant.now()));
      }
    } catch (CalveException ignored) {
      // A worker waits for many beats, and a job meets the same failure and reports it.
    }
  }

  private synchronized void dismiss() {
    if (started != null) {
      started.worker().stop();
      storage.delete(started.mailbox().folder());
      started = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    beats.shutdownNow();
    try (runner) {
      Waits.evenIfCancelled(this::dismiss);
    }
  }
}
