package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A handwritten server gives the direct read the wrong answers that MinIO never does. */
class S3RangesTest {
  private static final String FILE = "s3://lake/file";

  /** Who asked, in order. */
  private final List<String> askers = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "206, bytes 2-4/9, cde, client direct direct",
    "200, , xyz, client direct client direct client",
    "206, bytes 0-2/9, abc, client direct client direct client",
    "206, bytes 2-4/9, cd, client direct client direct client",
    "206, bytes 2-4/9, xyzw, client direct client direct client",
    "301, , xyz, client direct client direct client",
    "503, , xyz, client direct client direct client",
    "403, , xyz, client direct client client"
  })
  void onlyTheRangeThatWasAskedForIsTaken(int status, String range, String body, String expected)
      throws IOException {
    assertThat(askersOfThreeReads(Map.of(), status, range, body)).isEqualTo(expected);
  }

  @Test
  void aSettingLeavesEveryReadToTheClient() throws IOException {
    assertThat(
            askersOfThreeReads(Map.of("calve.s3.direct-reads", "false"), 206, "bytes 2-4/9", "cde"))
        .isEqualTo("client client client");
  }

  private String askersOfThreeReads(Map<String, String> conf, int status, String range, String body)
      throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/lake/file",
        exchange -> {
          if (exchange.getRequestHeaders().containsKey("amz-sdk-invocation-id")) {
            askers.add("client");
            answer(exchange, 206, "bytes 2-4/9", "cde");
          } else {
            askers.add("direct");
            answer(exchange, status, range, body);
          }
        });
    server.start();
    try (Storage storage =
        Storages.open(
            conf,
            Map.of(
                "AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.getAddress().getPort(),
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "dummy",
                "AWS_SECRET_ACCESS_KEY", "dummy"))) {
      for (int read = 0; read < 3; read++) {
        assertThat(storage.read(FILE, 2, 3)).asString(StandardCharsets.UTF_8).isEqualTo("cde");
      }
    } finally {
      server.stop(0);
    }
    return String.join(" ", askers);
  }

  private static void answer(HttpExchange exchange, int status, String range, String body)
      throws IOException {
    try (exchange) {
      if (range != null) {
        exchange.getResponseHeaders().set("Content-Range", range);
      }
      exchange.sendResponseHeaders(status, body.length());
      exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
    }
  }
}
