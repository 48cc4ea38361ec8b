package dev.calve.cli.backend;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.calve.cli.server.ServerBackend;
import dev.calve.cli.server.ServerClient;
import dev.calve.core.CalveException;
import dev.calve.engine.Engine;
import dev.calve.engine.EngineSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what to work on. */
public final class Connection {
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
      description = "A Spark, Hadoop or Iceberg setting. Repeatable.")
  void addSettings(List<String> pairs) {
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        throw CalveException.usage("--conf takes key=value, not '%s'.".formatted(pair));
      }
      settings.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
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

  /** The catalog that the option or else the environment names. */
  public Optional<String> catalog(Map<String, String> environment) {
    return Optional.ofNullable(catalog != null ? catalog : environment.get("CALVE_CATALOG"))
        .map(String::strip)
        .filter(uri -> !uri.isEmpty());
  }

  /** The settings of {@code --conf}, with the jars of {@code --jar}. */
  public Map<String, String> conf() {
    Map<String, String> conf = new LinkedHashMap<>(settings);
    jars.forEach(jar -> conf.merge(JARS, jar, (before, next) -> before + "," + next));
    return conf;
  }

  /** The service that the option names. */
  public Optional<ServerClient> server(Map<String, String> environment) {
    if (server != null && (catalog != null || !conf().isEmpty())) {
      throw CalveException.usage(
          "With --server, the service's own settings apply: leave out --catalog, --conf and --jar.");
    }
    return Optional.ofNullable(server).map(url -> new ServerClient(url, environment));
  }

  public Backend open(Map<String, String> environment, Function<EngineSettings, Engine> engines) {
    Optional<ServerClient> client = server(environment);
    if (client.isPresent()) {
      return new ServerBackend(client.get());
    }
    String uri =
        catalog(environment)
            .orElseThrow(
                () ->
                    CalveException.usage(
                        "Name a catalog: --catalog thrift://HOST:PORT, or --catalog glue."));
    return DirectBackend.open(uri, conf(), environment, engines);
  }

  /** A URI as it is, or a local path as a URI. */
  public static String location(String option, String text) {
    if (text.isBlank()) {
      throw CalveException.usage(option + " needs a location.");
    }
    return SCHEME.matcher(text).lookingAt()
        ? text
        : "file:" + Path.of(text).toAbsolutePath().normalize();
  }
}
