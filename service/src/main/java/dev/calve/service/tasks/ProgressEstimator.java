package dev.calve.service.tasks;

import dev.calve.core.status.Progress;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** A task's latest progress, and how long its step will take at the rate so far. */
final class ProgressEstimator {
  private final Clock clock;
  private @Nullable Progress first;
  private @Nullable Progress latest;
  private long firstAt;
  private long latestAt;

  ProgressEstimator(Clock clock) {
    this.clock = clock;
  }

  synchronized void add(Progress progress) {
    latest = progress;
    latestAt = clock.millis();
    if (first == null || !first.step().equals(progress.step()) || progress.done() < first.done()) {
      first = progress;
      firstAt = latestAt;
    }
  }

  synchronized @Nullable Progress latest() {
    return latest;
  }

  synchronized @Nullable Long secondsLeft() {
    if (first == null || latest == null || latest.done() <= first.done() || latest.total() == 0) {
      return null;
    }
    double millisEach = (double) (latestAt - firstAt) / (latest.done() - first.done());
    return Math.round(millisEach * (double) Math.max(0, latest.total() - latest.done()) / 1000);
  }
}
