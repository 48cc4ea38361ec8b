package dev.calve.service.reconcile;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Spaces out calls to the catalog. After a lull, a second's worth may go at once. */
public final class Throttle {
  private static final long SECOND = 1_000_000_000;

  private final long interval;
  private long next = System.nanoTime() - SECOND;

  public Throttle(int perSecond) {
    interval = SECOND / perSecond;
  }

  public <T> T call(Supplier<T> call) {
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
