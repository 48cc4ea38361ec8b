package dev.calve.cli.backend;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;

/** Calls the REST API. A problem document becomes the failure that the engine would have thrown. */
public final class ServerClient {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();
  private final String url;
  private final String token;

  public ServerClient(String url, Map<String, String> environment) {
    this.url = url.strip().replaceAll("/+$", "");
    this.token = environment.getOrDefault("CALVE_TOKEN", "").strip();
    if (!token.matches("[!-~]*")) {
      throw CalveException.usage("CALVE_TOKEN has a space or a character that no token has.");
    }
    try {
      HttpRequest.newBuilder(URI.create(this.url)).build();
    } catch (IllegalArgumentException e) {
      throw CalveException.usage(
          "--server takes a URL such as http://localhost:8080, not '%s'.".formatted(url));
    }
  }

  static String encode(Object value) {
    return URLEncoder.encode(value.toString(), StandardCharsets.UTF_8).replace("+", "%20");
  }

  <T> T get(String path, Class<T> type) {
    return send(request(path).GET(), type);
  }

  <T> T delete(String path, Class<T> type) {
    return send(request(path).DELETE(), type);
  }

  public <T> T post(String path, Object body, String idempotencyKey, Class<T> type) {
    return send(
        request(path)
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", idempotencyKey)
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))),
        type);
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + "/api/v1/" + path)).timeout(TIMEOUT);
    return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
  }

  private <T> T send(HttpRequest.Builder request, Class<T> type) {
    HttpResponse<byte[]> response;
    try {
      response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      String cause = e.getMessage() == null ? "" : " (" + e.getMessage() + ")";
      throw CalveException.unavailable(
          "The service at %s does not answer%s.".formatted(url, cause), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.failed("Interrupted.", e);
    }
    try {
      if (response.statusCode() / 100 == 2) {
        return Json.read(response.body(), type);
      }
      if (response.headers().firstValue("Content-Type").orElse("").startsWith(Problem.MEDIA_TYPE)) {
        throw failure(Json.read(response.body(), Problem.class));
      }
    } catch (UncheckedIOException e) {
      throw CalveException.failed(
          "The answer from %s cannot be read. Is it a calve of this version?".formatted(url), e);
    }
    throw CalveException.unavailable(
        "%s answered with status %d, not as calve does.".formatted(url, response.statusCode()),
        null);
  }

  private static CalveException failure(Problem problem) {
    return switch (problem.status()) {
      case 400, 413, 422 -> CalveException.usage(problem.detail());
      case 401 -> CalveException.failed("The service needs a valid token. Put it in CALVE_TOKEN.");
      case 404 -> CalveException.notFound(problem.detail());
      case 503 -> CalveException.unavailable(problem.detail(), null);
      default -> CalveException.failed(problem.detail());
    };
  }
}
