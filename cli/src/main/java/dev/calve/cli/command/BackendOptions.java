package dev.calve.cli.command;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.calve.cli.backend.Backend;
import dev.calve.cli.backend.DirectBackend;
import dev.calve.cli.backend.ServerBackend;
import dev.calve.cli.backend.ServerClient;
import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the catalog or the service, and the settings. */
public final class BackendOptions {
  private static final String JARS = "spark.jars";
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");

  @Option(
      names = "--catalog",
      scope = INHERIT,
      order = 10,
      paramLabel = "URI",
      description = "thrift://HOST:PORT or glue. Default: the variable CALVE_CATALOG.")
  private @Nullable String catalog;

  @Option(
      names = "--server",
      scope = INHERIT,
      order = 11,
      paramLabel = "URL",
      description = "Send the request to a running service. Its token goes in CALVE_TOKEN.")
  private @Nullable String server;

  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Set<String> jars = new LinkedHashSet<>();

  @Option(
      names = "--conf",
      scope = INHERIT,
      order = 12,
      paramLabel = "KEY=VALUE",
      description = "A calve, Spark, Hadoop or Iceberg setting. Repeatable.")
  void addSettings(List<String> pairs) {
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        // What follows the key may be a secret.
        throw CalveException.usage(
            "--conf takes key=value, not '%s'."
                .formatted(pair.replaceFirst("(?s)([^\\w.-]).*", "$1...")));
      }
      settings.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
  }

  @Option(
      names = "--target",
      scope = INHERIT,
      order = 11,
      paramLabel = "URL",
      description = "An Iceberg REST catalog that gets the converted table.")
  void setTarget(String url) {
    settings.put(CalveSettings.TARGET.key(), url);
  }

  @Option(
      names = "--jar",
      scope = INHERIT,
      order = 13,
      paramLabel = "FILE",
      description = "A jar with a custom SerDe or InputFormat. Repeatable.")
  void addJars(List<String> files) {
    for (String file : files) {
      if (SCHEME.matcher(file).lookingAt()) {
        jars.add(file);
      } else if (Files.isRegularFile(Path.of(file))) {
        jars.add(Path.of(file).toAbsolutePath().normalize().toString());
      } else {
        throw CalveException.usage("--jar: there is no file '%s'.".formatted(file));
      }
    }
  }

  /** The catalog of {@code --catalog}, or else of {@code CALVE_CATALOG}. */
  public Optional<String> catalog(Map<String, String> environment) {
    return Optional.ofNullable(catalog != null ? catalog : environment.get("CALVE_CATALOG"))
        .map(String::strip)
        .filter(uri -> !uri.isEmpty());
  }

  /** The settings of {@code --conf}, with the jars of {@code --jar}. */
  private Map<String, String> conf() {
    Map<String, String> conf = new LinkedHashMap<>(settings);
    jars.forEach(jar -> conf.merge(JARS, jar, (before, next) -> before + "," + next));
    return conf;
  }

  /** The settings and the catalog, under the keys that the service reads. */
  public Map<String, String> serviceConf(Map<String, String> environment) {
    Map<String, String> conf = conf();
    catalog(environment).ifPresent(uri -> conf.put(CalveSettings.CATALOG.key(), uri));
    return conf;
  }

  /** The client of the service that {@code --server} names. */
  public Optional<ServerClient> server(Map<String, String> environment) {
    if (server != null && (catalog != null || !conf().isEmpty())) {
      throw CalveException.usage(
          "With --server, the service's own settings apply: leave out --catalog, --target, --conf and --jar.");
    }
    return Optional.ofNullable(server).map(url -> new ServerClient(url, environment));
  }

  Backend open(
      Map<String, String> environment,
      Function<EngineSettings, Engine> engines,
      Consumer<String> warn) {
    Optional<ServerClient> client = server(environment);
    if (client.isPresent()) {
      return new ServerBackend(client.get());
    }
    CalveSettings.check(conf()).forEach(warn);
    String uri =
        catalog(environment)
            .orElseThrow(
                () ->
                    CalveException.usage(
                        "Name a catalog: --catalog thrift://HOST:PORT, or --catalog glue."));
    return DirectBackend.open(uri, conf(), environment, engines);
  }

  /** A URI as it is, or a local path as a URI. */
  static String location(String option, String text) {
    if (text.isBlank()) {
      throw CalveException.usage(option + " needs a location.");
    }
    return SCHEME.matcher(text).lookingAt()
        ? text
        : "file:" + Path.of(text).toAbsolutePath().normalize();
  }
}
