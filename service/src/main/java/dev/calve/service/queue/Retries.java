package dev.calve.service.queue;

import dev.calve.core.CalveException;
import java.time.Duration;

/** How often failed work is tried, and how long it waits in between. */
public record Retries(int attempts, Duration firstDelay) {
  private static final Duration LONGEST = Duration.ofMinutes(10);

  /** The wait after this many failures: four times the one before. */
  public Duration delay(int failures) {
    Duration delay = firstDelay.multipliedBy(1L << (2 * Math.min(failures - 1, 10)));
    return delay.compareTo(LONGEST) > 0 ? LONGEST : delay;
  }

  public static boolean is(Throwable failure, CalveException.Kind kind) {
    return failure instanceof CalveException e && e.kind() == kind;
  }
}
