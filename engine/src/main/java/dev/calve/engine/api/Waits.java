package dev.calve.engine.api;

import dev.calve.core.CalveException;
import java.time.Duration;

/** How a request's thread waits, given that an interrupt cancels the request. */
public final class Waits {
  private Waits() {}

  public static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.failed("Cancelled.", e);
    }
  }

  /** Runs clean-up whose I/O an interrupt would break. */
  public static void evenIfCancelled(Runnable cleanUp) {
    boolean cancelled = Thread.interrupted();
    try {
      cleanUp.run();
    } finally {
      if (cancelled) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
