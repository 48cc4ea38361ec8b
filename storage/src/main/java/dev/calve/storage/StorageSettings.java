package dev.calve.storage;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The user's settings, from {@code --conf}, the environment and Hadoop's site files. */
public final class StorageSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String SPARK_PREFIX = "spark.hadoop.";
  private static final List<String> HADOOP_PREFIXES =
      List.of("fs.", "dfs.", "hadoop.", "ipc.", "io.");
  private static final List<String> VARIABLE_PREFIXES =
      List.of("AWS_", "HADOOP_", "HIVE_", "KRB5_");

  private final Map<String, String> conf;
  private final Map<String, String> variables = new TreeMap<>();
  private final Map<String, String> hadoop = new TreeMap<>();

  public StorageSettings(Map<String, String> conf, Map<String, String> environment) {
    this.conf = new TreeMap<>(conf);
    environment.forEach(
        (name, value) -> {
          if (VARIABLE_PREFIXES.stream().anyMatch(name::startsWith)) {
            variables.put(name, value);
          }
        });
    hadoop.putAll(siteFiles("HADOOP_CONF_DIR", "core-site.xml", "hdfs-site.xml"));
    this.conf.forEach(
        (key, value) -> {
          if (key.startsWith(SPARK_PREFIX)) {
            hadoop.put(key.substring(SPARK_PREFIX.length()), value);
          } else if (HADOOP_PREFIXES.stream().anyMatch(key::startsWith)) {
            hadoop.put(key, value);
          }
        });
  }

  /** The properties of those files that exist in the folder that a variable names. */
  public Map<String, String> siteFiles(String variable, String... names) {
    Map<String, String> properties = new TreeMap<>();
    variable(variable)
        .ifPresent(
            folder -> {
              for (String name : names) {
                Path file = Path.of(folder, name);
                if (!Files.notExists(file)) {
                  properties.putAll(SiteFile.read(file));
                }
              }
            });
    return properties;
  }

  public Map<String, String> conf() {
    return Collections.unmodifiableMap(conf);
  }

  public Optional<String> conf(String key) {
    return given(conf.get(key));
  }

  public Optional<String> variable(String name) {
    return given(variables.get(name));
  }

  public Map<String, String> hadoop() {
    return Collections.unmodifiableMap(hadoop);
  }

  public Optional<String> hadoop(String key) {
    return given(hadoop.get(key));
  }

  private static Optional<String> given(@Nullable String value) {
    return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof StorageSettings that
        && conf.equals(that.conf)
        && variables.equals(that.variables)
        && hadoop.equals(that.hadoop);
  }

  @Override
  public int hashCode() {
    return Objects.hash(conf, variables, hadoop);
  }

  /** Shows no value, since some are secret. */
  @Override
  public String toString() {
    return "StorageSettings" + conf.keySet();
  }
}
