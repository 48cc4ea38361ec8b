package dev.calve.core.settings;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Iceberg's own settings for the client of a REST catalog. They never reach a job. */
public final class TargetSettings {
  private static final String PREFIX = CalveSettings.TARGET_PREFIX;

  private static final Pattern ICEBERGS =
      Pattern.compile(
          "credential|token|token-(refresh-enabled|exchange-enabled|expires-in-ms)|oauth2-server-uri|scope|audience|resource|warehouse|prefix|(rest|header)[.].+");

  private TargetSettings() {}

  public static boolean has(String key) {
    return key.startsWith(PREFIX) || ICEBERGS.matcher(key).matches();
  }

  /** Under Iceberg's names, with the role that signs for SigV4. */
  public static Map<String, String> of(Map<String, String> conf) {
    Map<String, String> settings = new TreeMap<>(conf);
    settings
        .keySet()
        .removeIf(key -> !ICEBERGS.matcher(key).matches() && !key.startsWith("client."));
    conf.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX)) {
            settings.put(key.substring(PREFIX.length()), value);
          }
        });
    return settings;
  }
}
