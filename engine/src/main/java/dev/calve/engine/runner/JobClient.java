package dev.calve.engine.runner;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Job;
import dev.calve.core.job.Mailbox;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Progress;
import dev.calve.engine.Observer;
import dev.calve.engine.Waits;
import dev.calve.storage.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands jobs to one warm worker through its mailbox, and starts another when it has gone. */
public final class JobClient implements AutoCloseable {
  /** Begins the name of a request that no later coordinator could make use of. */
  static final String ANONYMOUS = "job-";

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
  private final Inheritance inheritance;
  private boolean inherited;
  private @Nullable Started started;
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // A beat handles its own failure.
  public JobClient(JobRunner runner, Storage storage, Path workDir) {
    this.inheritance = new Inheritance(storage, workDir);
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
  public void warmUp(Options options) {
    if (!runner.detached()) {
      boolean readsRows = options.allowRewrite() || options.verify() == VerifyLevel.FULL;
      worker(
          mailbox ->
              readsRows ? runner.start(mailbox, Workload.UNKNOWN) : runner.startLight(mailbox));
    }
  }

  /** Whether a job goes on when this coordinator dies, so that the next can {@link #rejoin} it. */
  public boolean detached() {
    return runner.detached();
  }

  public <R> R run(Job<R> job, Workload workload, Observer observer) {
    return run(ANONYMOUS + UUID.randomUUID(), job, workload, observer);
  }

  /** Runs a job under a name that was never used before. */
  public <R> R run(String name, Job<R> job, Workload workload, Observer observer) {
    Envelope answer = ask(worker(workload), name, job, observer).orElse(null);
    if (answer == null) {
      // It may have gone idle just then, or died of another table's job.
      Started second = worker(workload);
      answer =
          ask(second, name, job, observer)
              .orElseThrow(() -> CalveException.failed(second.worker().failure()));
    }
    if (answer.error() != null) {
      throw answer.sourceChanged()
          ? new Outrun(answer.error())
          : CalveException.failed("The Spark job failed: " + answer.error());
    }
    return answer.open(job.resultType());
  }

  /** The named jobs that a coordinator before this one left with a worker that still runs. */
  public synchronized List<String> leftRunning() {
    inherit();
    return inheritance.requests();
  }

  /** Waits for one of {@link #leftRunning}. Empty if it fails, or someone else waits for it. */
  public <R> Optional<R> rejoin(String name, Class<R> resultType, Observer observer) {
    Started worker;
    synchronized (this) {
      worker = inheritance.claim(name) ? started : null;
    }
    return Optional.ofNullable(worker)
        .flatMap(found -> await(found, name, observer))
        .filter(answer -> answer.error() == null && answer.version() == Envelope.VERSION)
        .map(answer -> answer.open(resultType));
  }

  private Optional<Envelope> ask(Started started, String id, Job<?> job, Observer observer) {
    observer.progress(new Progress("waiting for Spark", 0, 0));
    storage.write(started.mailbox().request(id), Json.bytes(Envelope.of(job)));
    return await(started, id, observer);
  }

  /** Empty if the worker ended without an answer. */
  private Optional<Envelope> await(Started started, String id, Observer observer) {
    Mailbox mailbox = started.mailbox();
    try {
      byte[] shown = new byte[0];
      while (true) {
        boolean alive = started.worker().alive();
        Optional<byte[]> result = storage.read(mailbox.result(id));
        if (result.isPresent() || !alive) {
          return result.map(bytes -> Json.read(bytes, Envelope.class));
        }
        byte[] progress = storage.read(mailbox.progress(id)).orElse(shown);
        if (!Arrays.equals(progress, shown)) {
          observer.progress(Json.read(progress, Progress.class));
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

  private Started worker(Workload workload) {
    return worker(mailbox -> runner.start(mailbox, workload));
  }

  private synchronized Started worker(Function<Mailbox, RunningWorker> launch) {
    if (closed) {
      throw CalveException.failed("Cancelled.");
    }
    inherit();
    if (started == null || !started.worker().alive()) {
      dismiss();
      Mailbox mailbox = new Mailbox(runner.mailboxes() + "/" + UUID.randomUUID());
      if (runner.detached()) {
        inheritance.leave(mailbox);
      }
      started = start(mailbox, launch);
    }
    return started;
  }

  private Started start(Mailbox mailbox, Function<Mailbox, RunningWorker> launch) {
    storage.write(mailbox.coordinator(), Json.bytes(Instant.now()));
    return new Started(mailbox, launch.apply(mailbox));
  }

  private void inherit() {
    if (!inherited && !closed && runner.detached()) {
      started =
          inheritance
              .take(runner.mailboxes())
              .map(mailbox -> start(mailbox, found -> runner.start(found, Workload.UNKNOWN)))
              .orElse(null);
    }
    inherited = true;
  }

  private synchronized void beat() {
    try {
      if (started != null && started.worker().alive()) {
        storage.write(started.mailbox().coordinator(), Json.bytes(Instant.now()));
        inheritance.expire(started.mailbox());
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
