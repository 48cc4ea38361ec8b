package dev.calve.service.reconcile;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Spaces out calls to the catalog. After an idle time, one second's calls may go at once. */
public final class RateLimiter {
  private static final long SECOND = 1_000_000_000;

  private final long interval;
  private long next = System.nanoTime() - SECOND;

  public RateLimiter(int perSecond) {
    interval = SECOND / perSecond;
  }

  <T> T call(Supplier<T> call) {
    long turn = reserve();
    while (turn - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(turn - System.nanoTime());
    }
    return call.get();
  }

  private synchronized long reserve() {
    next = Math.max(next, System.nanoTime() - SECOND) + interval;
    return next;
  }
}
