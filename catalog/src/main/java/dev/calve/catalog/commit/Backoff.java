package dev.calve.catalog.commit;

import dev.calve.core.CalveException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Exponential backoff between attempts. */
public final class Backoff {
  private static final long FIRST_MILLIS = 50;
  private static final long LONGEST_MILLIS = 10_000;

  private Backoff() {}

  /** Twice as long each time, with jitter. */
  public static void beforeAttempt(int attempt) {
    long limit = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(attempt, 20));
    of(Duration.ofMillis(ThreadLocalRandom.current().nextLong(limit / 2, limit)));
  }

  public static void of(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.unavailable("Interrupted while waiting for the catalog.", e);
    }
  }
}
