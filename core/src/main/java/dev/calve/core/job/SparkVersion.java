package dev.calve.core.job;

import dev.calve.core.CalveException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions of Spark for which calve has a job jar and an extension. */
public enum SparkVersion {
  V3_5("3.5", "2.12", ""),
  V4_1("4.1", "2.13", "-4.1");

  private static final Pattern CORE_JAR = Pattern.compile("spark-core_(\\d+\\.\\d+)-(\\d.*)\\.jar");

  private final String label;
  private final String scala;
  private final String suffix;

  SparkVersion(String label, String scala, String suffix) {
    this.label = label;
    this.scala = scala;
    this.suffix = suffix;
  }

  /** The version of a release such as 4.1.2. Any other Spark is a usage error. */
  public static SparkVersion of(String release) {
    return Stream.of(values())
        .filter(version -> (release.strip() + ".").startsWith(version.label + "."))
        .findFirst()
        .orElseThrow(() -> unsupported("Spark " + release));
  }

  public static SparkVersion of(String release, String scala) {
    SparkVersion version = of(release);
    if (!(scala + ".").startsWith(version.scala + ".")) {
      throw unsupported("Spark %s on Scala %s".formatted(release, scala));
    }
    return version;
  }

  /** The version of an installation, by the names in its {@code jars} folder. */
  public static Optional<SparkVersion> ofJars(String @Nullable [] names) {
    return Stream.ofNullable(names)
        .flatMap(Stream::of)
        .map(CORE_JAR::matcher)
        .filter(Matcher::matches)
        .findFirst()
        .map(core -> of(core.group(2), core.group(1)));
  }

  public static CalveException unsupported(String spark) {
    return CalveException.usage(
        "calve has no jar for %s. It runs on %s."
            .formatted(
                spark,
                Stream.of(values())
                    .map(version -> "Spark %s with Scala %s".formatted(version, version.scala))
                    .collect(Collectors.joining(", and on "))));
  }

  /** The name that a jar such as {@code calve-job} has for this version. */
  public String jar(String name) {
    return name + suffix + ".jar";
  }

  @Override
  public String toString() {
    return label;
  }
}
