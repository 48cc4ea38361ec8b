package dev.calve.catalog.glue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.calve.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Glue's wire protocol, and STS's {@code AssumeRole}, with faults to order. Handwritten because
 * Glue cannot run locally, and moto ignores versions, pages, segments and limits.
 */
final class FakeGlue implements AutoCloseable {
  /** An error reply. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final String code;

    Refusal(String code, String message) {
      super(message);
      this.code = code;
    }
  }

  /** A request as it arrived. */
  record Call(String operation, JsonNode body, String authorization) {}

  /** Stands in for one call, and may make it. A null reply breaks the connection. */
  interface Interference {
    JsonNode on(Supplier<JsonNode> call);
  }

  private record Plan(String operation, AtomicInteger left, Interference interference) {}

  final GlueState state = new GlueState();
  final List<Call> calls = Collections.synchronizedList(new ArrayList<>());
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile Plan plan = new Plan("", new AtomicInteger(), Supplier::get);

  FakeGlue() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  AtomicInteger interfere(String operation, int times, Interference interference) {
    plan = new Plan(operation, new AtomicInteger(times), interference);
    return plan.left;
  }

  AtomicInteger refuse(String operation, int times, String code, String message) {
    return interfere(
        operation,
        times,
        call -> {
          throw new Refusal(code, message);
        });
  }

  List<Call> calls(String operation) {
    return List.copyOf(calls).stream().filter(call -> call.operation.equals(operation)).toList();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String target = exchange.getRequestHeaders().getFirst("X-Amz-Target");
      String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
      String authorization = exchange.getRequestHeaders().getFirst("Authorization");
      if (target == null) {
        calls.add(new Call("AssumeRole", Json.mapper().valueToTree(body), authorization));
        reply(
            exchange,
            200,
            """
            <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ASSUMED</AccessKeyId>
            <SecretAccessKey>x</SecretAccessKey><SessionToken>y</SessionToken>
            <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>
            """);
        return;
      }
      Call call =
          new Call(
              target.replace("AWSGlue.", ""), Json.read(body, ObjectNode.class), authorization);
      calls.add(call);
      Supplier<JsonNode> real = () -> state.answer(call.operation, call.body);
      Plan now = plan;
      try {
        boolean due =
            now.operation.equals(call.operation)
                && now.left.getAndUpdate(n -> Math.max(0, n - 1)) > 0;
        JsonNode answer = due ? now.interference.on(real) : real.get();
        if (answer != null) {
          reply(exchange, 200, answer.toString());
        }
      } catch (Refusal e) {
        reply(
            exchange,
            e.code.startsWith("Internal") ? 500 : 400,
            Json.text(Map.of("__type", e.code, "Message", e.getMessage())));
      }
    }
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
