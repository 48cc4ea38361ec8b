package dev.calve.e2e.speed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Stands before an HTTP server on loopback, and counts and delays each request. */
final class SlowProxy implements AutoCloseable {
  private static final Pattern REQUEST = Pattern.compile("(GET|HEAD|PUT|POST|DELETE) /");

  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong requests = new AtomicLong();
  private final int target;
  private final Duration delay;

  SlowProxy(String endpoint, Duration delay) throws IOException {
    this.listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    this.target = URI.create(endpoint).getPort();
    this.delay = delay;
    threads.execute(this::accept);
  }

  String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** The requests since the last call. */
  long takeCount() {
    return requests.getAndSet(0);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
        threads.execute(() -> copy(client, server, true));
        threads.execute(() -> copy(server, client, false));
      }
    } catch (IOException closed) {
      threads.shutdownNow();
    }
  }

  /** Clients wait for each answer, so a request always begins a read. */
  private void copy(Socket from, Socket to, boolean asking) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[64 << 10];
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        if (asking
            && REQUEST
                .matcher(new String(buffer, 0, Math.min(length, 8), StandardCharsets.ISO_8859_1))
                .lookingAt()) {
          requests.incrementAndGet();
          Thread.sleep(delay.toMillis());
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException | InterruptedException ignored) {
      // One side hung up.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
