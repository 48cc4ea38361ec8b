package dev.calve.engine.spark;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.Retries;
import dev.calve.core.job.SparkJob;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Progress;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Waits;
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
public final class JobClient implements SparkJobs {

  private static final Duration HEARTBEAT = Duration.ofSeconds(20);

  private record Started(Mailbox mailbox, RunningWorker worker) {}

  private final JobRunner runner;
  private final Storage storage;
  private final ScheduledExecutorService heartbeats =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "calve-mailbox");
            thread.setDaemon(true);
            return thread;
          });
  private final PreviousMailbox previous;
  private boolean lookedForPrevious;
  private @Nullable Started started;
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // A heartbeat handles its own failure.
  public JobClient(JobRunner runner, Storage storage, Path workDir) {
    this.previous = new PreviousMailbox(storage, workDir);
    this.runner = runner;
    this.storage = storage;
    heartbeats.scheduleWithFixedDelay(
        this::beat, HEARTBEAT.toSeconds(), HEARTBEAT.toSeconds(), TimeUnit.SECONDS);
  }

  @Override
  public String scratchFolder() {
    return runner.mailboxes() + "/scratch-" + UUID.randomUUID();
  }

  @Override
  public void warmUp(Options options) {
    if (!runner.detached()) {
      boolean readsRows = options.allowRewrite() || options.verify() == VerifyLevel.FULL;
      worker(
          mailbox ->
              readsRows ? runner.start(mailbox, Workload.UNKNOWN) : runner.startLight(mailbox));
    }
  }

  @Override
  public boolean detached() {
    return runner.detached();
  }

  @Override
  public <R> R run(String name, SparkJob<R> job, Workload workload, ProgressListener listener) {
    Envelope answer = ask(worker(workload), name, job, listener).orElse(null);
    if (answer == null) {
      // The worker may have exited as idle just then, or died of another table's job.
      Started second = worker(workload);
      answer =
          ask(second, name, job, listener)
              .orElseThrow(() -> CalveException.failed(second.worker().failure()));
    }
    if (answer.error() != null) {
      throw answer.sourceChanged()
          ? new SourceChangedException(answer.error())
          : CalveException.failed("The Spark job failed: " + answer.error());
    }
    return answer.open(job.resultType());
  }

  @Override
  public synchronized List<String> leftRunning() {
    takeOverPrevious();
    return previous.requests();
  }

  @Override
  public <R> Optional<R> rejoin(String name, Class<R> resultType, ProgressListener listener) {
    Started worker;
    synchronized (this) {
      worker = previous.claim(name) ? started : null;
    }
    return Optional.ofNullable(worker)
        .flatMap(found -> await(found, name, listener))
        .filter(answer -> answer.error() == null && answer.version() == Envelope.VERSION)
        .map(answer -> answer.open(resultType));
  }

  private Optional<Envelope> ask(
      Started started, String id, SparkJob<?> job, ProgressListener listener) {
    listener.progress(new Progress("waiting for Spark", 0, 0));
    storage.write(started.mailbox().request(id), Json.bytes(Envelope.of(job)));
    return await(started, id, listener);
  }

  /** Empty if the worker ended without an answer. */
  private Optional<Envelope> await(Started started, String id, ProgressListener listener) {
    Mailbox mailbox = started.mailbox();
    try {
      byte[] shown = new byte[0];
      while (true) {
        boolean alive = started.worker().alive();
        Optional<byte[]> result = read(mailbox.result(id));
        if (result.isPresent() || !alive) {
          return result.map(bytes -> Json.read(bytes, Envelope.class));
        }
        byte[] progress = read(mailbox.progress(id)).orElse(shown);
        if (!Arrays.equals(progress, shown)) {
          listener.progress(Json.read(progress, Progress.class));
          shown = progress;
        }
        Waits.pause(mailbox.pollInterval());
      }
    } finally {
      // Taking the request away is also how a job is cancelled.
      Waits.evenIfCancelled(
          () ->
              Stream.of(mailbox.request(id), mailbox.result(id), mailbox.progress(id))
                  .forEach(file -> Retries.DEFAULT.run(() -> storage.delete(file))));
    }
  }

  private Optional<byte[]> read(String file) {
    return Retries.DEFAULT.get(() -> storage.read(file));
  }

  private Started worker(Workload workload) {
    return worker(mailbox -> runner.start(mailbox, workload));
  }

  private synchronized Started worker(Function<Mailbox, RunningWorker> launch) {
    if (closed) {
      throw CalveException.failed("Cancelled.");
    }
    takeOverPrevious();
    if (started == null || !started.worker().alive()) {
      stopWorker();
      Mailbox mailbox = new Mailbox(runner.mailboxes() + "/" + UUID.randomUUID());
      if (runner.detached()) {
        previous.remember(mailbox);
      }
      started = start(mailbox, launch);
    }
    return started;
  }

  private Started start(Mailbox mailbox, Function<Mailbox, RunningWorker> launch) {
    storage.write(mailbox.coordinator(), Json.bytes(Instant.now()));
    return new Started(mailbox, launch.apply(mailbox));
  }

  private void takeOverPrevious() {
    if (!lookedForPrevious && !closed && runner.detached()) {
      started =
          previous
              .take(runner.mailboxes())
              .map(mailbox -> start(mailbox, found -> runner.start(found, Workload.UNKNOWN)))
              .orElse(null);
    }
    lookedForPrevious = true;
  }

  private synchronized void beat() {
    try {
      if (started != null && started.worker().alive()) {
        storage.write(started.mailbox().coordinator(), Json.bytes(Instant.now()));
        previous.expire(started.mailbox());
      }
    } catch (CalveException ignored) {
      // A worker outlasts many missed heartbeats, and a job would report the same failure.
    }
  }

  private synchronized void stopWorker() {
    if (started != null) {
      started.worker().stop();
      storage.delete(started.mailbox().folder());
      started = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    heartbeats.shutdownNow();
    try (runner) {
      Waits.evenIfCancelled(this::stopWorker);
    }
  }
}
