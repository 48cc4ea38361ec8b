package dev.calve.service.settings;

import dev.calve.core.CalveException;
import dev.calve.core.policy.Spelling;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Where settings come from. {@code calve.jobs.max} is looked for in {@code CALVE_CONF}, among the
 * system properties, in the file {@code CALVE_CONF_FILE}, and as {@code CALVE_JOBS_MAX}.
 */
public final class Source {
  private final Map<String, String> conf;
  private final Map<String, String> environment;
  private final Set<String> used = new HashSet<>(Set.of("calve.conf", "calve.conf-file"));

  public Source(Map<String, String> conf, Map<String, String> environment) {
    this.conf = conf;
    this.environment = environment;
  }

  public static Source of(Map<String, String> environment, Properties system) {
    Map<String, String> conf = new HashMap<>();
    String file = environment.get("CALVE_CONF_FILE");
    if (file != null) {
      conf.putAll(properties(readText(file)));
    }
    system.stringPropertyNames().stream()
        .filter(name -> name.startsWith("calve."))
        .forEach(name -> conf.put(name, system.getProperty(name)));
    conf.putAll(properties(environment.getOrDefault("CALVE_CONF", "")));
    return new Source(conf, environment);
  }

  Optional<String> find(String key) {
    used.add(key);
    return Optional.ofNullable(conf.getOrDefault(key, environment.get(variable(key))))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  <T> T read(String key, String otherwise, Function<String, T> reader) {
    try {
      return reader.apply(find(key).orElse(otherwise));
    } catch (CalveException e) {
      throw CalveException.usage(key + ": " + e.getMessage());
    }
  }

  String text(String key, String otherwise) {
    return find(key).orElse(otherwise);
  }

  List<String> list(String key, String otherwise) {
    return Arrays.stream(text(key, otherwise).split(",", -1))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  int number(String key, int otherwise, int least, int most) {
    return read(
        key,
        Integer.toString(otherwise),
        text -> {
          int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
          if (number < least || number > most) {
            throw CalveException.usage(
                "'%s' is not a number from %d to %d.".formatted(text, least, most));
          }
          return number;
        });
  }

  Duration duration(String key, String otherwise) {
    Duration duration = read(key, otherwise, Spelling::duration);
    if (duration.isZero()) {
      throw CalveException.usage(key + " must be longer than 0.");
    }
    return duration;
  }

  /** The settings that begin with a prefix such as {@code kafka.}, without it. */
  Map<String, String> under(String prefix) {
    Map<String, String> found = new HashMap<>();
    environment.forEach(
        (name, value) -> {
          String key = name.toLowerCase(Locale.ROOT).replace('_', '.');
          if (key.startsWith(prefix)) {
            found.put(key, value);
          }
        });
    conf.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key, value);
          }
        });
    used.addAll(found.keySet());
    return found.entrySet().stream()
        .collect(Collectors.toMap(e -> e.getKey().substring(prefix.length()), Map.Entry::getValue));
  }

  /** What the service did not read is the engine's, so that no secret of ours reaches a job. */
  Map<String, String> otherConf() {
    Map<String, String> rest = new HashMap<>(conf);
    rest.keySet().removeAll(used);
    return rest;
  }

  Map<String, String> otherEnvironment() {
    Map<String, String> rest = new HashMap<>(environment);
    used.forEach(key -> rest.remove(variable(key)));
    return rest;
  }

  static String readText(String file) {
    try {
      return Files.readString(Path.of(file)).replace("\uFEFF", "");
    } catch (IOException e) {
      throw CalveException.usage("%s cannot be read as text in UTF-8.".formatted(file));
    }
  }

  static Map<String, String> properties(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw CalveException.usage("The settings cannot be read: " + e.getMessage());
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }

  private static String variable(String key) {
    return key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }
}
