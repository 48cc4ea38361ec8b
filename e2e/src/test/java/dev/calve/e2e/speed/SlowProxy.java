package dev.calve.e2e.speed;

import dev.calve.e2e.harness.Relay;
import dev.calve.engine.api.Waits;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Stands before an HTTP server on loopback, and counts and delays each request. */
final class SlowProxy implements AutoCloseable {
  private static final Pattern REQUEST = Pattern.compile("(GET|HEAD|PUT|POST|DELETE) /");

  private final AtomicLong requests = new AtomicLong();
  private final Relay relay;

  SlowProxy(String endpoint, Duration delay) {
    // Clients wait for each answer, so a request always begins a piece.
    relay =
        new Relay(
            URI.create(endpoint).getPort(),
            piece -> {
              if (REQUEST.matcher(piece).lookingAt()) {
                requests.incrementAndGet();
                Waits.pause(delay);
              }
              return Relay.Fate.PASSES;
            });
  }

  String endpoint() {
    return "http://127.0.0.1:" + relay.port();
  }

  /** The requests since the last call. */
  long takeCount() {
    return requests.getAndSet(0);
  }

  @Override
  public void close() throws IOException {
    relay.close();
  }
}
