package dev.calve.service.tasks;

import dev.calve.core.CalveException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets other threads stop a task. The task's thread is interrupted only in {@link #interruptibly},
 * so not while it stores its result.
 */
final class StopSignal {
  private @Nullable Stop stop;
  private @Nullable Thread interruptible;
  private boolean unstoppable;

  /** Why a task is to stop. */
  enum Stop {
    CANCELLED,
    LEASE_LOST,
    SHUTDOWN,
    /** The task is long, and holds the last slot while short tasks wait. */
    PREEMPTED,
    /** The policy no longer allows the cut-over: by its daily limit, or for a new client. */
    HELD
  }

  synchronized void stop(Stop reason) {
    if (stop == null && (!unstoppable || reason == Stop.LEASE_LOST)) {
      stop = reason;
      if (interruptible != null) {
        interruptible.interrupt();
      }
    }
  }

  synchronized Optional<Stop> stopped() {
    return Optional.ofNullable(stop);
  }

  /** From here on, only a lost lease stops the task. */
  synchronized void ignoreFurtherStops() {
    check();
    unstoppable = true;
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

  /** For the engine's callbacks, which write to the database. */
  void uninterruptibly(Runnable call) {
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
    interruptible = Thread.currentThread();
    if (stop != null) {
      interruptible.interrupt();
    }
  }

  private synchronized void leave() {
    interruptible = null;
    Thread.interrupted();
  }
}
