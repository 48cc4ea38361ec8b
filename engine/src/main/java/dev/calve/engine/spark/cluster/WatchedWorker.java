package dev.calve.engine.spark.cluster;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import dev.calve.core.job.Mailbox;
import dev.calve.engine.spark.RunningWorker;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a cluster about a worker at a modest rate, and ends one that overruns a time limit. */
final class WatchedWorker implements RunningWorker {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedWorker.class);
  private static final Duration POLL = Duration.ofSeconds(2);

  private final Cluster.Submission submission;
  private final Mailbox mailbox;
  private final RunnerSettings settings;
  private final Storage storage;
  private final Clock clock;
  private final Instant submitted;
  private Instant nextPoll = Instant.MIN;
  private boolean started;
  private boolean stopped;
  private @Nullable String failure;

  WatchedWorker(
      Cluster.Submission submission,
      Mailbox mailbox,
      RunnerSettings settings,
      Storage storage,
      Clock clock) {
    this.submission = submission;
    this.mailbox = mailbox;
    this.settings = settings;
    this.storage = storage;
    this.clock = clock;
    submitted = clock.instant();
  }

  @Override
  public synchronized boolean alive() {
    Instant now = clock.instant();
    if (failure == null && !now.isBefore(nextPoll)) {
      nextPoll = now.plus(POLL);
      poll();
      if (failure == null) {
        enforceLimits(Duration.between(submitted, now));
      }
    }
    return failure == null;
  }

  private void poll() {
    try {
      started = started || storage.stat(mailbox.heartbeat()).isPresent();
      if (submission.ended()) {
        failure = submission.report();
      }
    } catch (CalveException e) {
      // A job outlives an outage of the cluster's API.
      LOG.warn("{}", e.getMessage());
    }
  }

  private void enforceLimits(Duration age) {
    if (!started && age.compareTo(settings.startTimeout()) > 0) {
      giveUp("did not start within %s (calve.runner.start-timeout)", settings.startTimeout());
    } else if (!settings.timeout().isZero() && age.compareTo(settings.timeout()) > 0) {
      giveUp("ran for over %s (calve.runner.timeout)", settings.timeout());
    }
  }

  private void giveUp(String what, Duration limit) {
    failure =
        "The worker " + what.replace("%s", UserInput.format(limit)) + ". " + submission.report();
    stop();
  }

  @Override
  public synchronized String failure() {
    return failure == null ? submission.report() : failure;
  }

  @Override
  public synchronized void stop() {
    if (stopped) {
      return;
    }
    stopped = true;
    failure = Objects.requireNonNullElse(failure, "The worker was stopped.");
    // Without its coordinator a worker exits by itself, even one that the cluster starts later.
    for (Runnable step :
        List.<Runnable>of(() -> storage.delete(mailbox.coordinator()), submission::cancel)) {
      try {
        step.run();
      } catch (CalveException e) {
        LOG.warn("{}", e.getMessage());
      }
    }
  }
}
