package dev.calve.service.settings;

import dev.calve.core.CalveException;
import dev.calve.core.policy.Spelling;
import dev.calve.engine.EngineSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every setting of the service, checked. docs/service.md explains each. */
public record Settings(
    EngineSettings engine,
    @Nullable Path policy,
    Http http,
    Store store,
    @Nullable Kafka kafka,
    Events events,
    Work work,
    Access access,
    LogFormat logFormat) {

  /** How log lines are written. */
  public enum LogFormat {
    TEXT,
    JSON
  }

  /** An on-off setting. */
  private enum Switch {
    TRUE,
    FALSE
  }

  /** Where the service listens. */
  public record Http(String host, int port) {}

  /** The database. Without a URL it is H2, in the data folder. */
  public record Store(
      Path dataDir,
      @Nullable String url,
      @Nullable String user,
      @Nullable String password,
      Duration retention) {}

  /** The broker and its topics. {@code client} goes to Kafka's clients as it is. */
  public record Kafka(
      String servers,
      String group,
      String events,
      String status,
      String deadLetters,
      Map<String, String> client) {}

  /** Which events are about this service's catalog, and whether it fetches them itself. */
  public record Events(
      @Nullable String account, @Nullable String region, String hiveCatalog, boolean poll) {}

  /** The queue's limits. */
  public record Work(
      int maxJobs,
      Duration longJob,
      int attempts,
      Duration retryDelay,
      Duration lease,
      int catalogCallsPerSecond,
      Duration sweepEvery,
      int pauseAfterAlarms) {}

  /**
   * Who may call, and what a request may name.
   *
   * @param tokens lines of {@code name:role:token}
   */
  public record Access(List<String> tokens, @Nullable Oidc oidc, List<String> allowedRoots) {
    public boolean open() {
      return tokens.isEmpty() && oidc == null;
    }
  }

  /** An OpenID Connect provider, and the names that it gives calve's two roles. */
  public record Oidc(
      String issuer,
      String clientId,
      @Nullable String clientSecret,
      String audience,
      @Nullable String rolesClaim,
      String viewerRole,
      String operatorRole) {}

  public static Settings read(Source source) {
    String catalog =
        source
            .find("calve.catalog")
            .orElseThrow(
                () ->
                    CalveException.usage(
                        "Name the catalog with --catalog or CALVE_CATALOG: thrift://HOST:PORT, or"
                            + " glue."));
    String name = source.text("calve.catalog-name", "default");
    Path dataDir = Path.of(source.text("calve.data-dir", "calve-data")).toAbsolutePath();
    Path policy = source.find("calve.policy").map(Path::of).orElse(null);
    Access access = access(source);
    Http http = http(source, access);
    Store store =
        new Store(
            dataDir,
            source.find("calve.database.url").orElse(null),
            source.find("calve.database.user").orElse(null),
            source.find("calve.database.password").orElse(null),
            source.duration("calve.retention", "90d"));
    Kafka kafka = kafka(source, name);
    Events events = events(source);
    Work work = work(source);
    LogFormat format =
        source.read("calve.log-format", "text", word -> Spelling.choice(word, LogFormat.class));
    EngineSettings engine =
        new EngineSettings(
            name, catalog, source.otherConf(), source.otherEnvironment(), dataDir.resolve("work"));
    return new Settings(engine, policy, http, store, kafka, events, work, access, format);
  }

  /** Whether a host's name or address can only mean this machine. */
  public static boolean loopback(String host) {
    return host.toLowerCase(Locale.ROOT).matches("localhost|127(\\.\\d{1,3}){3}|::1|\\[::1]");
  }

  private static Http http(Source source, Access access) {
    String host = source.text("calve.host", access.open() ? "127.0.0.1" : "0.0.0.0");
    if (access.open() && !loopback(host)) {
      throw CalveException.usage(
          "Without authentication the service listens on loopback only. To listen on %s, set"
                  .formatted(host)
              + " calve.tokens or calve.oidc.issuer.");
    }
    return new Http(host, source.number("calve.port", 8080, 0, 65_535));
  }

  private static @Nullable Kafka kafka(Source source, String catalogName) {
    Map<String, String> client = new HashMap<>();
    source
        .find("calve.kafka-config")
        .ifPresent(file -> client.putAll(Source.properties(Source.readText(file))));
    client.putAll(source.under("calve.kafka.client."));
    String group = source.text("calve.kafka.group", "calve-" + catalogName);
    String events = source.text("calve.topics.events", "calve.events");
    String status = source.text("calve.topics.status", "calve.status");
    String deadLetters = source.text("calve.topics.dead-letters", "calve.dead-letters");
    if (events.equals(status) || events.equals(deadLetters)) {
      throw CalveException.usage("calve.topics.events must not be a topic that calve writes to.");
    }
    return source
        .find("calve.kafka")
        .map(servers -> new Kafka(servers, group, events, status, deadLetters, client))
        .orElse(null);
  }

  private static Events events(Source source) {
    return new Events(
        source.find("calve.events.account").orElse(source.otherConf().get("glue.id")),
        source.find("calve.events.region").orElse(null),
        source.text("calve.events.hive-catalog", "hive"),
        source.read("calve.events.poll", "false", word -> Spelling.choice(word, Switch.class))
            == Switch.TRUE);
  }

  private static Work work(Source source) {
    return new Work(
        source.number("calve.jobs.max", 4, 1, 256),
        source.duration("calve.jobs.long-after", "5m"),
        source.number("calve.jobs.attempts", 4, 1, 100),
        source.duration("calve.jobs.retry-delay", "5s"),
        source.duration("calve.lease", "30s"),
        source.number("calve.catalog-calls-per-second", 100, 1, 1_000_000),
        source.duration("calve.sweep-every", "10m"),
        source.number("calve.pause-after-alarms", 3, 0, 1_000_000));
  }

  private static Access access(Source source) {
    List<String> tokens = new ArrayList<>(source.list("calve.tokens", ""));
    Optional<String> file = source.find("calve.tokens-file");
    if (file.isPresent()) {
      Source.readText(file.get())
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .forEach(tokens::add);
      if (tokens.isEmpty()) {
        throw CalveException.usage("calve.tokens-file: %s holds no token.".formatted(file.get()));
      }
    }
    return new Access(
        tokens,
        source.find("calve.oidc.issuer").map(issuer -> oidc(source, issuer)).orElse(null),
        source.list("calve.allowed-roots", ""));
  }

  private static Oidc oidc(Source source, String issuer) {
    String clientId = source.text("calve.oidc.client-id", "calve");
    return new Oidc(
        issuer,
        clientId,
        source.find("calve.oidc.client-secret").orElse(null),
        source.text("calve.oidc.audience", clientId),
        source.find("calve.oidc.roles-claim").orElse(null),
        source.text("calve.oidc.viewer-role", "calve-viewer"),
        source.text("calve.oidc.operator-role", "calve-operator"));
  }
}
