package dev.calve.sandbox.product;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A running {@code calve serve}. */
public final class Service implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private final Child child;
  private final int port;

  private Service(Child child, int port) {
    this.child = child;
    this.port = port;
  }

  /** Serves on a free port, with its data and log in a folder, and waits until it is ready. */
  public static Service start(Path folder, Map<String, String> environment, String... options) {
    return start(Checkout.root().resolve("calve"), folder, environment, options);
  }

  /** The same for another copy of the command. */
  public static Service start(
      Path script, Path folder, Map<String, String> environment, String... options) {
    int port = Ports.free();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "serve",
                "--port",
                String.valueOf(port),
                "--data-dir",
                folder.resolve("data").toString()));
    arguments.addAll(List.of(options));
    ProcessBuilder program =
        Launcher.calve(script, arguments).directory(Folders.create(folder).toFile());
    program.environment().putAll(environment);
    return start(program, port, folder.resolve("service.log"));
  }

  /** Runs a command that serves on a port, and waits until it is ready. */
  public static Service start(ProcessBuilder program, int port, Path log) {
    Service service = new Service(Child.start("The service", program, log), port);
    service.child.await("it was ready", service::ready);
    return service;
  }

  /** An open port says nothing: the service opens and closes it first, to see that it is free. */
  private boolean ready() {
    try {
      return send(request("/q/health/ready")).statusCode() == 200;
    } catch (UncheckedIOException notYet) {
      return false;
    }
  }

  /** Waits for the sweep that follows a start. Tables made later are known through events only. */
  public void awaitFirstSweep() {
    child.await("its first sweep", () -> get("/api/v1/overview").hasNonNull("lastSweep"));
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public Child child() {
    return child;
  }

  /** The JSON at a route. */
  public JsonNode get(String route) {
    try {
      return new ObjectMapper().readTree(send(request(route)).body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public HttpResponse<String> post(String route, String json) {
    return send(
        request(route)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  /** A request for {@link #send}. */
  public HttpRequest.Builder request(String route) {
    return HttpRequest.newBuilder(URI.create(url()).resolve(route)).timeout(Duration.ofMinutes(2));
  }

  public static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    child.terminate();
  }
}
