package dev.calve.core.settings;

import dev.calve.core.CalveException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One {@code calve.*} setting. A blank value counts as none.
 *
 * @param defaultText the default, as a user would write it
 */
public record Setting<T>(String key, SettingType<T> type, @Nullable String defaultText) {
  /** The given value, or else the default. A setting without a default must be given. */
  public T in(Map<String, String> conf) {
    return find(conf)
        .or(() -> parse(defaultText))
        .orElseThrow(() -> CalveException.usage("The setting %s is required.".formatted(key)));
  }

  /** The given value, without regard to the default. */
  public Optional<T> find(Map<String, String> conf) {
    return parse(conf.get(key));
  }

  /** The value of the system property, which is how the launchers pass their settings. */
  public Optional<T> fromLauncher() {
    return parse(System.getProperty(key));
  }

  private Optional<T> parse(@Nullable String text) {
    try {
      return text == null || text.isBlank()
          ? Optional.empty()
          : Optional.of(type.parser().apply(text.strip()));
    } catch (CalveException | IllegalArgumentException e) {
      throw CalveException.usage(
          "%s: '%s' is not %s."
              .formatted(
                  key, String.valueOf(text).replaceFirst("//[^/]*@", "//…@"), type.expected()));
    }
  }

  @Override
  public String toString() {
    return key;
  }
}
