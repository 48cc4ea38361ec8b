package dev.calve.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.calve.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** An HTTP server on loopback that keeps the JSON posted to it, or refuses it. */
final class Webhook implements AutoCloseable {
  final AtomicInteger refused = new AtomicInteger();
  volatile int status = 200;

  private final HttpServer server;
  private final List<Post> posts = new CopyOnWriteArrayList<>();

  private record Post(String path, JsonNode body) {}

  Webhook() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          JsonNode body = Json.read(exchange.getRequestBody().readAllBytes(), JsonNode.class);
          boolean json =
              "application/json".equals(exchange.getRequestHeaders().getFirst("Content-Type"));
          int answer = json && exchange.getRequestMethod().equals("POST") ? status : 400;
          if (answer == 200) {
            posts.add(new Post(exchange.getRequestURI().getPath(), body));
          } else {
            refused.incrementAndGet();
          }
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.start();
  }

  String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  List<JsonNode> bodies(String path) {
    return posts.stream().filter(post -> post.path.equals(path)).map(Post::body).toList();
  }

  /** Each digest at a path, as "owner: kind table, kind table". */
  List<String> digests(String path) {
    return bodies(path).stream()
        .map(
            body ->
                body.path("notices")
                    .valueStream()
                    .map(
                        notice ->
                            notice.path("kind").asText() + " " + notice.path("table").asText())
                    .collect(Collectors.joining(", ", body.path("owner").asText() + ": ", "")))
        .toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
