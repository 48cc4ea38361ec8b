package dev.calve.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Those of S3's documented rules that MinIO does not enforce. It keeps objects in memory. */
final class FakeS3 implements AutoCloseable {
  final Map<String, byte[]> objects = new ConcurrentHashMap<>();
  volatile boolean objectLock;
  volatile boolean requesterPays;

  /** How many requests are still to be answered with SlowDown. */
  final AtomicInteger slowDowns = new AtomicInteger();

  /** How many conditional writes are still to meet another operation on their key. */
  final AtomicInteger conflicts = new AtomicInteger();

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  FakeS3() throws IOException {
    server.setExecutor(threads);
    server.createContext(
        "/",
        call -> {
          try (call) {
            serve(call);
          }
        });
    server.start();
  }

  Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        "http://127.0.0.1:" + server.getAddress().getPort(),
        "AWS_REGION",
        "eu-west-1",
        "AWS_ACCESS_KEY_ID",
        "dummy",
        "AWS_SECRET_ACCESS_KEY",
        "dummy");
  }

  private void serve(HttpExchange call) throws IOException {
    Headers headers = call.getRequestHeaders();
    String key = call.getRequestURI().getPath();
    byte[] body = call.getRequestBody().readAllBytes();
    if (headers.containsKey("x-amz-decoded-content-length")) {
      int start = new String(body, StandardCharsets.ISO_8859_1).indexOf("\r\n") + 2;
      body =
          Arrays.copyOfRange(
              body,
              start,
              start + Integer.parseInt(headers.getFirst("x-amz-decoded-content-length")));
    }
    if (slowDowns.getAndDecrement() > 0) {
      refuse(call, 503, "SlowDown", "Please reduce your request rate.");
    } else if (requesterPays && !"requester".equals(headers.getFirst("x-amz-request-payer"))) {
      refuse(call, 403, "AccessDenied", "Access Denied");
    } else if (call.getRequestMethod().equals("PUT")) {
      put(call, key, body);
    } else if (String.valueOf(call.getRequestURI().getQuery()).contains("list-type")) {
      reply(call, 200, "<ListBucketResult/>".getBytes(UTF_8));
    } else if (!objects.containsKey(key)) {
      refuse(call, 404, "NoSuchKey", "The specified key does not exist.");
    } else {
      call.getResponseHeaders().add("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT");
      reply(call, 200, objects.get(key));
    }
  }

  private void put(HttpExchange call, String key, byte[] body) throws IOException {
    Headers headers = call.getRequestHeaders();
    if (objectLock
        && !headers.containsKey("Content-MD5")
        && !headers.containsKey("x-amz-sdk-checksum-algorithm")) {
      refuse(
          call,
          400,
          "InvalidRequest",
          "Content-MD5 OR x-amz-checksum- HTTP header is required for Put Object requests with Object Lock parameters");
    } else if (headers.containsKey("If-None-Match") && conflicts.getAndDecrement() > 0) {
      refuse(call, 409, "ConditionalRequestConflict", "A conflicting operation occurred.");
    } else {
      objects.put(key, body);
      call.sendResponseHeaders(200, -1);
    }
  }

  private static void refuse(HttpExchange call, int status, String code, String message)
      throws IOException {
    reply(
        call,
        status,
        "<Error><Code>%s</Code><Message>%s</Message></Error>"
            .formatted(code, message)
            .getBytes(UTF_8));
  }

  private static void reply(HttpExchange call, int status, byte[] body) throws IOException {
    if (call.getRequestMethod().equals("HEAD")) {
      call.getResponseHeaders().add("Content-Length", String.valueOf(body.length));
      call.sendResponseHeaders(status, -1);
    } else {
      call.sendResponseHeaders(status, body.length);
      call.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
