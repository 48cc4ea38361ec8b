package dev.calve.e2e.harness;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;

/** Stands before a server on loopback, and asks what becomes of each piece that a client sends. */
public final class Relay implements AutoCloseable {
  /** What becomes of a request. */
  public enum Fate {
    PASSES,
    REPLY_LOST,
    LOST
  }

  private final ServerSocket listener;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

  public Relay(int target, Function<String, Fate> judge) {
    try {
      listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(
        () -> {
          while (true) {
            relay(listener.accept(), new Socket(InetAddress.getLoopbackAddress(), target), judge);
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  private void relay(Socket client, Socket server, Function<String, Fate> judge) {
    AtomicBoolean muted = new AtomicBoolean();
    pump(server, client, reply -> !muted.get());
    pump(
        client,
        server,
        request -> {
          // The rest of a request that was let through follows it.
          Fate fate = muted.get() ? Fate.REPLY_LOST : judge.apply(request);
          muted.set(fate != Fate.PASSES);
          return fate != Fate.LOST;
        });
  }

  private void pump(Socket from, Socket to, Predicate<String> passes) {
    inBackground(
        () -> {
          try (from;
              to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[1 << 16];
            for (int count;
                (count = from.getInputStream().read(bytes)) > 0
                    && passes.test(new String(bytes, 0, count, StandardCharsets.ISO_8859_1)); ) {
              to.getOutputStream().write(bytes, 0, count);
            }
          }
        });
  }

  private void inBackground(Closeable work) {
    threads.execute(
        () -> {
          try {
            work.close();
          } catch (IOException ignored) {
            // One side hung up.
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
