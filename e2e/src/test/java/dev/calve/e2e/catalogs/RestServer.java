package dev.calve.e2e.catalogs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.product.Service;
import java.io.Closeable;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Iceberg's own REST server, and a plain HTTP client as the witness of what it holds. */
final class RestServer implements AutoCloseable {
  final int port = Ports.free();
  private final Path folder = Lake.folder("rest");
  private final Child child;

  RestServer() {
    child =
        Child.start(
            "The REST catalog",
            Jvm.program(
                folder,
                Checkout.serverClassPath("rest"),
                List.of("-Xmx256m"),
                "dev.calve.sandbox.servers.rest.Main",
                String.valueOf(port)),
            folder.resolve("log"));
    child.awaitPort(port);
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Makes it strict in one of the ways that its main class describes, until this is closed. */
  Closeable strict(String rule) {
    Path marker = Folders.write(folder.resolve(rule), "");
    return () -> Files.delete(marker);
  }

  List<String> tables(String namespace) {
    return Json.read(
            Service.send(
                    HttpRequest.newBuilder(
                        URI.create(url() + "/v1/namespaces/" + namespace + "/tables")))
                .body(),
            JsonNode.class)
        .findValuesAsText("name");
  }

  @Override
  public void close() {
    child.close();
  }
}
