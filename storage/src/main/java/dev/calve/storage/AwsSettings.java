package dev.calve.storage;

import dev.calve.core.CalveException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/** Where AWS is, by Iceberg's settings, then S3A's, then the standard variables. */
public record AwsSettings(StorageSettings settings) {
  static final String PAYER_HEADER = "x-amz-request-payer";
  static final String REQUESTER_PAYS = "fs.s3a.requester.pays.enabled";

  boolean requesterPays() {
    return settings.hadoop(REQUESTER_PAYS).map(Boolean::parseBoolean).orElse(false);
  }

  public Optional<String> region() {
    return settings
        .conf("client.region")
        .or(() -> settings.variable("AWS_REGION"))
        .or(() -> settings.variable("AWS_DEFAULT_REGION"))
        .or(() -> settings.hadoop("fs.s3a.endpoint.region"));
  }

  /** The endpoint that replaces AWS's own for a service such as {@code glue}. */
  public Optional<URI> endpoint(String service) {
    return settings
        .conf(service + ".endpoint")
        .or(() -> service.equals("s3") ? s3aEndpoint() : Optional.empty())
        .or(() -> settings.variable("AWS_ENDPOINT_URL_" + service.toUpperCase(Locale.ROOT)))
        .or(() -> settings.variable("AWS_ENDPOINT_URL"))
        .map(text -> parse(service, text));
  }

  Optional<URI> s3Endpoint() {
    return endpoint("s3");
  }

  /** Stores other than AWS seldom have a host name for each bucket. */
  boolean pathStyle() {
    return settings
        .conf("s3.path-style-access")
        .or(() -> settings.hadoop("fs.s3a.path.style.access"))
        .map(Boolean::parseBoolean)
        .orElseGet(() -> s3Endpoint().filter(e -> !e.getHost().contains("amazonaws.")).isPresent());
  }

  private Optional<String> s3aEndpoint() {
    boolean tls =
        settings.hadoop("fs.s3a.connection.ssl.enabled").map(Boolean::parseBoolean).orElse(true);
    return settings
        .hadoop("fs.s3a.endpoint")
        .filter(host -> !host.equals("s3.amazonaws.com"))
        .map(host -> host.contains("://") ? host : (tls ? "https://" : "http://") + host);
  }

  private static URI parse(String service, String text) {
    String complaint =
        "The %s endpoint is not a URL. Write it as http://HOST:PORT or https://HOST."
            .formatted(service);
    try {
      URI endpoint = new URI(text);
      if (endpoint.getHost() == null || !text.matches("(?i)https?://.*")) {
        throw CalveException.usage(complaint);
      }
      return endpoint;
    } catch (URISyntaxException e) {
      throw CalveException.usage(complaint);
    }
  }
}
