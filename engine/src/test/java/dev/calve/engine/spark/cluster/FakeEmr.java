package dev.calve.engine.spark.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.calve.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** EMR Serverless's application and job run calls, on loopback. All runs share one state. */
final class FakeEmr implements AutoCloseable {
  static final String DETAILS = "Job failed. ExitCode: 1. Last few exceptions: NoSuchBucket";
  private static final String APPLICATION = "/applications/00app";
  private static final String RUNS = APPLICATION + "/jobruns";

  final List<JsonNode> started = new CopyOnWriteArrayList<>();
  final List<String> cancelled = new CopyOnWriteArrayList<>();
  volatile String state = "RUNNING";
  volatile String release = "emr-7.13.0";
  volatile boolean failing;
  volatile boolean failNextReply;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  FakeEmr() throws IOException {
    server.createContext(
        RUNS,
        exchange -> {
          byte[] body = Json.bytes(answer(exchange));
          boolean lost = failNextReply && exchange.getRequestMethod().equals("POST");
          failNextReply &= !lost;
          exchange.sendResponseHeaders(lost || failing ? 500 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.createContext(
        APPLICATION,
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange
              .getResponseBody()
              .write(Json.bytes(Map.of("application", Map.of("releaseLabel", release))));
          exchange.close();
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private Object answer(HttpExchange exchange) throws IOException {
    String run = exchange.getRequestURI().getPath().substring(RUNS.length()).replace("/", "");
    return switch (exchange.getRequestMethod()) {
      case "POST" -> Map.of("jobRunId", start(Json.mapper().readTree(exchange.getRequestBody())));
      case "DELETE" -> {
        cancelled.add(run);
        yield Map.of("jobRunId", run);
      }
      default ->
          run.isEmpty()
              ? Map.of("jobRuns", list(exchange.getRequestURI().getQuery()))
              : Map.of(
                  "jobRun",
                  Map.of(
                      "jobRunId",
                      run,
                      "state",
                      state,
                      "stateDetails",
                      state.equals("FAILED") ? DETAILS : ""));
    };
  }

  private String start(JsonNode request) {
    if (!started.contains(request)) {
      started.add(request);
      JsonNode spark = request.at("/configurationOverrides/applicationConfiguration/0/properties");
      // EMR's default is 3, and it fails a run whose maximum is lower.
      if (spark.path("spark.dynamicAllocation.initialExecutors").asInt(3)
          > spark.path("spark.dynamicAllocation.maxExecutors").asInt(Integer.MAX_VALUE)) {
        state = "FAILED";
      }
    }
    return "run" + (started.indexOf(request) + 1);
  }

  private List<Map<String, String>> list(String query) {
    return IntStream.range(0, query.contains("states=" + state) ? started.size() : 0)
        .mapToObj(
            i ->
                Map.of(
                    "id",
                    "run" + (i + 1),
                    "name",
                    started.get(i).path("name").asText(),
                    "state",
                    state))
        .toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
