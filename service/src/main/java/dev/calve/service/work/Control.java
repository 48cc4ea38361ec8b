package dev.calve.service.work;

import dev.calve.core.CalveException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets other threads stop a job. Its thread is interrupted only while it is in the engine, never
 * while it uses the database, and not once a cut-over is under way.
 */
final class Control {
  private @Nullable Stop stop;
  private @Nullable Thread inEngine;
  private boolean committed;

  /** Why a job is to stop. */
  enum Stop {
    CANCELLED,
    LEASE_LOST,
    SHUTDOWN,
    /** It takes long, and holds the last slot while short jobs wait. */
    STEP_ASIDE,
    DAILY_LIMIT
  }

  synchronized void stop(Stop reason) {
    if (stop == null && (!committed || reason == Stop.LEASE_LOST)) {
      stop = reason;
      if (inEngine != null) {
        inEngine.interrupt();
      }
    }
  }

  synchronized Optional<Stop> stopped() {
    return Optional.ofNullable(stop);
  }

  /** From here on the job is seen through. */
  synchronized void commit() {
    check();
    committed = true;
  }

  synchronized void check() {
    if (stop != null) {
      throw CalveException.failed("The job was stopped.");
    }
  }

  <T> T interruptibly(Supplier<T> call) {
    enter();
    try {
      return call.get();
    } finally {
      leave();
    }
  }

  /** For what the engine calls back. */
  void undisturbed(Runnable call) {
    leave();
    try {
      call.run();
    } finally {
      resume();
    }
  }

  private synchronized void enter() {
    check();
    resume();
  }

  private synchronized void resume() {
    inEngine = Thread.currentThread();
    if (stop != null) {
      inEngine.interrupt();
    }
  }

  private synchronized void leave() {
    inEngine = null;
    Thread.interrupted();
  }
}
