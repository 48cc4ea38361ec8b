package dev.calve.sandbox.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A process that logs to a file, and ends when this JVM does, however that ends. */
public final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /**
   * Its input ends when this JVM dies, even of SIGKILL, which no shutdown hook would see. SIGTERM
   * comes first, so that the process can stop its own children.
   */
  private static final String WATCHDOG =
      """
      trap '' INT HUP TERM
      read -r pid || exit
      read -r never
      kill "$pid"
      for second in 1 2 3 4 5 6 7 8 9 10; do sleep 1; kill -0 "$pid" || exit; done
      kill -9 "$pid"
      """;

  private final String name;
  private final Process process;
  private final Path log;

  private Child(String name, Process process, Path log) {
    this.name = name;
    this.process = process;
    this.log = log;
  }

  /** Starts a program with both of its output streams appended to the log. */
  public static Child start(String name, ProcessBuilder program, Path log) {
    program.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    return startPiped(name, program, log);
  }

  /** Starts a program with its standard error in the log, and its output left as it is set. */
  public static Child startPiped(String name, ProcessBuilder program, Path log) {
    try {
      Files.createDirectories(log.toAbsolutePath().getParent());
      Process watchdog =
          new ProcessBuilder("sh", "-c", WATCHDOG)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      Process process;
      try {
        process = program.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile())).start();
      } catch (IOException e) {
        watchdog.destroyForcibly();
        throw e;
      }
      watchdog.getOutputStream().write((process.pid() + "\n").getBytes(StandardCharsets.UTF_8));
      watchdog.getOutputStream().flush();
      var unused = process.onExit().thenRun(watchdog.toHandle()::destroyForcibly);
      return new Child(name, process, log);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + name, e);
    }
  }

  /** Kills every process that this JVM started, and all that they started. */
  public static void closeAll() {
    List<ProcessHandle> descendants = ProcessHandle.current().descendants().toList();
    descendants.forEach(ProcessHandle::destroyForcibly);
    ProcessHandle.current()
        .children()
        .forEach(child -> child.onExit().completeOnTimeout(child, 10, TimeUnit.SECONDS).join());
  }

  public Process process() {
    return process;
  }

  public Path log() {
    return log;
  }

  /** Waits for a condition. Fails with the end of the log if the process ends first. */
  public void await(String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    try {
      while (!condition.getAsBoolean()) {
        if (process.waitFor(200, TimeUnit.MILLISECONDS)) {
          throw failure("ended with status " + process.exitValue() + " before " + what);
        }
        if (Instant.now().isAfter(deadline)) {
          close();
          throw failure("took over " + PATIENCE.toMinutes() + " minutes before " + what);
        }
      }
    } catch (InterruptedException e) {
      close();
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + name, e);
    }
  }

  /** Waits until it listens on a loopback port. */
  public void awaitPort(int port) {
    await(
        "listening on port " + port,
        () -> {
          try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1000);
            return true;
          } catch (IOException notYet) {
            return false;
          }
        });
  }

  /** All that it has logged so far. */
  public String logged() {
    try {
      return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An exception that says what went wrong and shows the end of the log. */
  public IllegalStateException failure(String what) {
    List<String> lines = logged().lines().toList();
    String tail = String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size()));
    return new IllegalStateException(name + " " + what + ". The end of " + log + ":\n" + tail);
  }

  /** Sends SIGKILL to this process alone, as a crash would, and waits for its end. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Sends SIGTERM and gives it a minute to end well, then closes it. */
  public void terminate() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join();
    close();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Kills it and all that it started. */
  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    kill();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
