package dev.calve.core.job;

import dev.calve.core.CalveException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/** Repeats a call on a mailbox's storage while it fails, for at most this long. */
public record Retries(Duration limit) {
  public static final Retries DEFAULT = new Retries(Duration.ofMinutes(2));

  public <T> T get(Supplier<T> call) {
    Instant deadline = Instant.now().plus(limit);
    for (long pause = 50; ; pause = Math.min(2 * pause, 5_000)) {
      try {
        return call.get();
      } catch (CalveException failure) {
        if (Instant.now().isAfter(deadline)) {
          throw failure;
        }
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw CalveException.failed("Cancelled.", e);
      }
    }
  }

  public void run(Runnable call) {
    get(
        () -> {
          call.run();
          return true;
        });
  }
}
