package dev.calve.service.http;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads query parameters, so that a wrong one is a problem document that names it. */
public final class QueryParameters {
  public static final String LIMIT = "The size of the page: 1 to 1,000. Default: 100.";
  public static final String AFTER = "The `next` of the page before.";

  private QueryParameters() {}

  public static int limit(@Nullable String text) {
    long limit = number("limit", text, 100);
    if (limit < 1 || limit > 1_000) {
      throw CalveException.usage("'limit' must be from 1 to 1,000.");
    }
    return (int) limit;
  }

  public static long number(String name, @Nullable String text, long otherwise) {
    if (text == null || text.isEmpty()) {
      return otherwise;
    }
    if (!text.matches("\\d{1,18}")) {
      throw CalveException.usage("'%s' must be a whole number.".formatted(name));
    }
    return Long.parseLong(text);
  }

  /** The values of a parameter that may be repeated, or list several with commas. */
  public static <E extends Enum<E>> List<E> choices(List<String> given, Class<E> type) {
    return given.stream()
        .flatMap(list -> Arrays.stream(list.split(",", -1)))
        .filter(word -> !word.isBlank())
        .map(word -> UserInput.choice(word, type))
        .distinct()
        .toList();
  }

  /** Null for a parameter that is missing or empty. */
  public static <T> @Nullable T optional(@Nullable String text, Function<String, T> reader) {
    return text == null || text.isBlank() ? null : reader.apply(text.strip());
  }
}
