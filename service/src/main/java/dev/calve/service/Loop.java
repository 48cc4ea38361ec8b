package dev.calve.service;

import dev.calve.core.CalveException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats a step for as long as the service runs, whatever fails meanwhile. */
final class Loop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closed;

  /** One round of work. */
  @FunctionalInterface
  interface Step {
    /** Returns whether there may be more to do at once. */
    boolean run() throws Exception;
  }

  Loop(String name, Duration idle, Step step) {
    thread = new Thread(() -> repeat(name, idle, step), name);
    thread.setDaemon(true);
  }

  static Loop every(String name, Duration interval, Runnable step) {
    return new Loop(
        name,
        interval,
        () -> {
          step.run();
          return false;
        });
  }

  void start() {
    thread.start();
  }

  /** Ends the pause that follows a round without work. */
  void wake() {
    wakeUps.release();
  }

  /** False only if the thread died without being closed. */
  boolean healthy() {
    return closed || thread.getState() != Thread.State.TERMINATED;
  }

  private void repeat(String name, Duration idle, Step step) {
    boolean failing = false;
    while (!closed) {
      Duration pause;
      try {
        pause = step.run() ? Duration.ZERO : idle;
        if (failing) {
          LOG.info("The {} works again.", name);
        }
        failing = false;
      } catch (Exception e) {
        if (!failing && !closed) {
          LOG.warn("The {} failed, and keeps trying: {}", name, CalveException.describe(e));
        }
        LOG.debug("The failure in full", e);
        failing = true;
        pause = AFTER_FAILURE;
      }
      try {
        long end = System.nanoTime() + pause.toNanos();
        // After a failure, only a stop ends the pause.
        while (wakeUps.tryAcquire(end - System.nanoTime(), TimeUnit.NANOSECONDS)
            && failing
            && !closed) {
          wakeUps.drainPermits();
        }
        wakeUps.drainPermits();
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Asks the thread to end after the current step. */
  void stop() {
    closed = true;
    wake();
  }

  /** Lets the current step finish if it does so soon, and interrupts it otherwise. */
  @Override
  public void close() {
    stop();
    try {
      thread.join(2_000);
      thread.interrupt();
      thread.join(1_000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
