package dev.calve.engine.settings;

import static dev.calve.core.settings.CalveSettings.KAFKA_CLIENT_PREFIX;

import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.api.EngineSettings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The service's settings as one map, from the sources that docs/settings.md lists. */
public final class ServiceConf {
  private static final String OTHER_VARIABLES =
      "CALVE_(CONF|CONF_FILE|TOKEN|JAVA_OPTS|SERVICE_OPTS|NO_BUILD|TOOLS)";

  private ServiceConf() {}

  /** Merges the sources and checks the values. Each unknown key or variable gets a warning. */
  public static Map<String, String> read(
      Map<String, String> environment,
      Properties system,
      Map<String, String> options,
      Consumer<String> warn) {
    Map<String, String> conf = fromVariables(environment, warn);
    if (environment.containsKey("CALVE_CONF_FILE")) {
      conf.putAll(properties(readText(environment.get("CALVE_CONF_FILE"))));
    }
    system.stringPropertyNames().stream()
        .filter(name -> name.startsWith("calve."))
        .forEach(name -> conf.put(name, system.getProperty(name)));
    conf.putAll(properties(environment.getOrDefault("CALVE_CONF", "")));
    conf.putAll(options);
    CalveSettings.check(conf).forEach(warn);
    return conf;
  }

  /** The engine's part, without the service's own settings: its secrets must not reach a job. */
  public static EngineSettings forEngine(
      Map<String, String> conf, Map<String, String> environment, Path workDir) {
    Map<String, String> keys = new HashMap<>(conf);
    keys.keySet().removeIf(key -> !CalveSettings.forEngine(key));
    Map<String, String> variables = new HashMap<>(environment);
    variables.keySet().removeIf(name -> name.startsWith("CALVE_"));
    return new EngineSettings(
        CalveSettings.CATALOG_NAME.in(conf),
        CalveSettings.CATALOG.in(conf),
        keys,
        variables,
        workDir);
  }

  /** The settings of Kafka's clients, under Kafka's own names. */
  public static Map<String, String> kafkaClient(Map<String, String> conf) {
    Map<String, String> client =
        properties(CalveSettings.KAFKA_CONFIG.find(conf).map(ServiceConf::readText).orElse(""));
    conf.keySet().stream()
        .filter(key -> key.startsWith(KAFKA_CLIENT_PREFIX))
        .forEach(key -> client.put(key.substring(KAFKA_CLIENT_PREFIX.length()), conf.get(key)));
    return client;
  }

  /** Reads a file that a setting names. */
  public static String readText(String file) {
    try {
      return Files.readString(Path.of(file)).replace("\uFEFF", "");
    } catch (IOException e) {
      throw CalveException.usage("%s cannot be read as text in UTF-8.".formatted(file));
    }
  }

  private static Map<String, String> fromVariables(
      Map<String, String> environment, Consumer<String> warn) {
    Map<String, String> keys = new HashMap<>();
    CalveSettings.all().forEach(setting -> keys.put(variable(setting.key()), setting.key()));
    Map<String, String> conf = new HashMap<>();
    for (Map.Entry<String, String> given : new TreeMap<>(environment).entrySet()) {
      String name = given.getKey();
      String key = keys.getOrDefault(name, name.toLowerCase(Locale.ROOT).replace('_', '.'));
      if (keys.containsKey(name)
          || key.startsWith(KAFKA_CLIENT_PREFIX)
          || key.startsWith(CalveSettings.TARGET_PREFIX)) {
        conf.put(key, given.getValue());
      } else if (name.startsWith("CALVE_") && !name.matches(OTHER_VARIABLES)) {
        String nearest = variable(CalveSettings.nearest(key));
        warn.accept("There is no setting %s. Did you mean %s?".formatted(name, nearest));
      }
    }
    return conf;
  }

  private static String variable(String key) {
    return key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  private static Map<String, String> properties(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw CalveException.usage("The settings cannot be read: " + e.getMessage());
    }
    return properties.stringPropertyNames().stream()
        .collect(
            Collectors.toMap(name -> name, properties::getProperty, (a, b) -> b, HashMap::new));
  }
}
