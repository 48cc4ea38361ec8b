package dev.calve.warmup;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** A server on loopback with just enough answers for a warm-up to load the AWS clients. */
public final class StubAwsServer implements AutoCloseable {
  private static final byte[] LISTING =
      ("<ListBucketResult><Contents><Key>folder/file</Key><Size>1</Size>"
              + "<LastModified>2024-03-01T10:00:00.000Z</LastModified></Contents></ListBucketResult>")
          .getBytes(StandardCharsets.UTF_8);

  private final HttpServer server;

  public StubAwsServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", StubAwsServer::answer);
    server.start();
  }

  /** The environment that leads a client here. */
  public Map<String, String> variables() {
    return Map.of(
        "AWS_ENDPOINT_URL", "http://localhost:" + server.getAddress().getPort(),
        "AWS_REGION", "us-east-1",
        "AWS_ACCESS_KEY_ID", "none",
        "AWS_SECRET_ACCESS_KEY", "none");
  }

  /** Makes each kind of request that a conversion makes of S3. */
  public void loadS3Client() throws IOException {
    String file = "s3://none/folder/file";
    try (Storage storage = Storages.open(Map.of(), variables())) {
      storage.children("s3://none/folder");
      storage.walkTogether("s3://none/", List.of("s3://none/folder", "s3://none/other"));
      storage.read(file);
      storage.read(file, 0, LISTING.length);
      storage.writeOnce(file, LISTING);
      try (InputStream in = storage.io().newInputFile(file).newStream();
          OutputStream out = storage.io().newOutputFile(file).createOrOverwrite()) {
        in.transferTo(out);
      }
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      switch (exchange.getRequestMethod()) {
        case "GET" -> {
          boolean part = exchange.getRequestHeaders().containsKey("Range");
          if (part) {
            exchange
                .getResponseHeaders()
                .set("Content-Range", "bytes 0-" + (LISTING.length - 1) + "/*");
          }
          exchange.sendResponseHeaders(part ? 206 : 200, LISTING.length);
          exchange.getResponseBody().write(LISTING);
        }
        case "PUT" -> exchange.sendResponseHeaders(200, -1);
        default -> {
          // Glue's word for 404.
          exchange.getResponseHeaders().set("x-amzn-ErrorType", "EntityNotFoundException");
          exchange.sendResponseHeaders(404, -1);
        }
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
