package dev.calve.cli.doctor;

import dev.calve.core.CalveException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;

/** Settings from where the service takes them, so that the doctor can run in its container. */
record ServiceSettings(Map<String, String> conf, Map<String, String> environment) {
  private static final String CLIENT = "calve.kafka.client.";

  static ServiceSettings read(Map<String, String> environment, Map<String, String> options) {
    Map<String, String> conf = new HashMap<>();
    Optional.ofNullable(environment.get("CALVE_CONF_FILE"))
        .ifPresent(file -> conf.putAll(file(file)));
    conf.putAll(properties(environment.getOrDefault("CALVE_CONF", "")));
    conf.putAll(options);
    return new ServiceSettings(conf, environment);
  }

  Optional<String> find(String key) {
    String variable = key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    return Optional.ofNullable(conf.getOrDefault(key, environment.get(variable)))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  Map<String, String> kafkaClient() {
    Map<String, String> client = new HashMap<>();
    find("calve.kafka-config").ifPresent(file -> client.putAll(file(file)));
    Map<String, String> all = new HashMap<>();
    environment.forEach(
        (name, value) -> all.put(name.toLowerCase(Locale.ROOT).replace('_', '.'), value));
    all.putAll(conf);
    all.forEach(
        (key, value) -> {
          if (key.startsWith(CLIENT)) {
            client.put(key.substring(CLIENT.length()), value);
          }
        });
    return client;
  }

  /** Without the service's secrets, which must not reach a job. */
  Map<String, String> forEngine() {
    Map<String, String> rest = new HashMap<>(conf);
    rest.keySet().removeIf(key -> key.matches("calve\\.(kafka|database|tokens|oidc).*"));
    return rest;
  }

  private static Map<String, String> file(String file) {
    try {
      return properties(Files.readString(Path.of(file)).replace("\uFEFF", ""));
    } catch (IOException e) {
      throw CalveException.usage("%s cannot be read as text in UTF-8.".formatted(file));
    }
  }

  private static Map<String, String> properties(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw CalveException.usage("The settings cannot be read: " + e.getMessage());
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }
}
