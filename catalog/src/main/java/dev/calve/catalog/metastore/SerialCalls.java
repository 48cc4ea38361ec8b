package dev.calve.catalog.metastore;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Makes calls one at a time where some metastores fail if they overlap. Safety never depends on
 * this, so no call waits long: behind a stalled one, the heartbeats of all our locks would stop.
 */
final class SerialCalls {
  private static final long LONGEST_WAIT_SECONDS = 3;

  private final Lock turn = new ReentrantLock(true);

  <T> T make(Supplier<T> call) {
    boolean alone = false;
    try {
      alone = turn.tryLock(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException cancelled) {
      // A cancelled request still has to release its lock.
      Thread.currentThread().interrupt();
    }
    try {
      return call.get();
    } finally {
      if (alone) {
        turn.unlock();
      }
    }
  }
}
