package dev.calve.service.config;

import java.time.Duration;

/** How often failed work is tried, and how long it waits in between. */
public record Backoff(int attempts, Duration firstDelay) {
  private static final Duration LONGEST = Duration.ofMinutes(10);

  /** The wait after this many failures: four times the one before. */
  public Duration delay(int failures) {
    Duration delay = firstDelay.multipliedBy(1L << (2 * Math.min(failures - 1, 10)));
    return delay.compareTo(LONGEST) > 0 ? LONGEST : delay;
  }
}
