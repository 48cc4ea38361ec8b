package dev.calve.cli.command;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While open, Ctrl-C interrupts this thread and gives it time to stop its jobs and report. */
final class ShutdownInterrupter implements AutoCloseable {
  private static final long GRACE_SECONDS = 60;

  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook;

  ShutdownInterrupter() {
    Thread command = Thread.currentThread();
    hook =
        new Thread(
            () -> {
              command.interrupt();
              try {
                if (!closed.await(GRACE_SECONDS, TimeUnit.SECONDS)) {
                  System.err.println("calve: gave up waiting for running work to stop.");
                }
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    Runtime.getRuntime().addShutdownHook(hook);
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException alreadyShuttingDown) {
      // The hook is running, and has just been released.
    }
  }
}
