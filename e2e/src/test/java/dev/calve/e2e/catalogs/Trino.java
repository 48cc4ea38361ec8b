package dev.calve.e2e.catalogs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The Trino of the {@code trino-server} on the PATH, with its Hive and Iceberg connectors. */
final class Trino implements AutoCloseable {
  private final int port = Ports.free();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Child child;

  /** Returns at once. Catalogs are given by name, as the text of their properties. */
  Trino(Path folder, Map<String, String> catalogs) throws IOException {
    Path home = installation("trino-server").resolve("opt/trino-server");
    Path plugins = Folders.create(folder.resolve("plugin"));
    for (String plugin : List.of("hive", "iceberg")) {
      Files.createSymbolicLink(plugins.resolve(plugin), home.resolve("plugin").resolve(plugin));
    }
    catalogs.forEach(
        (name, text) -> Folders.write(folder.resolve("etc/catalog/" + name + ".properties"), text));
    Folders.write(
        folder.resolve("etc/config.properties"),
        """
        coordinator=true
        node-scheduler.include-coordinator=true
        http-server.http.port=%1$d
        http-server.log.enabled=false
        discovery.uri=http://127.0.0.1:%1$d
        node.environment=test
        node.id=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        plugin.dir=%2$s
        """
            .formatted(port, plugins));
    ProcessBuilder program =
        Jvm.program(
            folder,
            List.of(home.resolve("lib/*")),
            List.of(
                "-Xmx2g", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties"),
            "io.trino.server.TrinoServer");
    child = Child.start("Trino", program, folder.resolve("trino.log"));
  }

  /** The folder whose {@code bin} holds a program on the PATH. */
  static Path installation(String program) throws IOException {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new IOException(program + " is not on the PATH. Run scripts/test-external."))
        .toRealPath()
        .getParent()
        .getParent();
  }

  /**
   * Waits until it can scan a table that has rows. Its catalogs get their worker some seconds after
   * it says that it has started, and until then a write to a bucketed table spins for ever.
   */
  void awaitReady(String table) {
    child.await("starting", () -> child.logged().contains("SERVER STARTED"));
    child.await(
        "having a worker",
        () -> {
          try {
            return !sql("SELECT * FROM " + table).isEmpty();
          } catch (IllegalStateException e) {
            if (e.getMessage().contains("No nodes available")) {
              return false;
            }
            throw e;
          }
        });
  }

  /** Each row as JSON, sorted. */
  List<String> sql(String statement) {
    List<String> rows = new ArrayList<>();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/statement"))
            .header("X-Trino-Time-Zone", "UTC")
            .header("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME")
            .POST(HttpRequest.BodyPublishers.ofString(statement));
    try {
      while (true) {
        JsonNode reply =
            Json.read(
                http.send(
                        request.header("X-Trino-User", "test").build(),
                        HttpResponse.BodyHandlers.ofString())
                    .body(),
                JsonNode.class);
        if (reply.has("error")) {
          throw new IllegalStateException(
              reply.at("/error/message").asText()
                  + " "
                  + reply.at("/error/failureInfo/cause/message").asText());
        }
        reply.path("data").forEach(row -> rows.add(row.toString()));
        if (!reply.has("nextUri")) {
          return rows.stream().sorted().toList();
        }
        request = HttpRequest.newBuilder(URI.create(reply.get("nextUri").asText()));
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    child.close();
  }
}
