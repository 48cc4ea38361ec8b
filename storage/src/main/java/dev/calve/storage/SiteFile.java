package dev.calve.storage;

import dev.calve.core.CalveException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** A file such as {@code core-site.xml}, read by Hadoop's own parser. */
final class SiteFile {
  private SiteFile() {}

  static Map<String, String> read(Path file) {
    try {
      Configuration parsed = new Configuration(false);
      parsed.setQuietMode(false);
      parsed.addResource(file.toUri().toURL());
      Map<String, String> properties = new TreeMap<>();
      for (Map.Entry<String, String> property : parsed) {
        String expanded = parsed.get(property.getKey());
        properties.put(property.getKey(), expanded == null ? property.getValue() : expanded);
      }
      return properties;
    } catch (IOException | RuntimeException e) {
      throw new CalveException(
          CalveException.Kind.USAGE,
          "Cannot read %s: %s".formatted(file, CalveException.describe(e)),
          e);
    }
  }
}
