package dev.calve.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.sandbox.spark.Rows;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Compares results exactly, but in any order, and with a wall-clock time equal to that time in UTC.
 */
public final class SameRows {
  private SameRows() {}

  public static void assertSame(String what, Rows actual, Rows expected) {
    assertSame(what, actual, expected, UnaryOperator.identity());
  }

  /** Passes each string through a function first. */
  public static void assertSame(
      String what, Rows actual, Rows expected, UnaryOperator<String> text) {
    if (!counts(actual, text).equals(counts(expected, text))) {
      assertThat(values(actual, text))
          .as("%s as %s, once %s", what, actual.types(), expected.types())
          .containsExactlyInAnyOrderElementsOf(values(expected, text));
    }
  }

  public static boolean same(Rows one, Rows other) {
    return counts(one, UnaryOperator.identity()).equals(counts(other, UnaryOperator.identity()));
  }

  private static Map<Object, Long> counts(Rows rows, UnaryOperator<String> text) {
    return values(rows, text).stream()
        .collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }

  private static List<Object> values(Rows rows, UnaryOperator<String> text) {
    return rows.values().stream().map(row -> comparable(row, text)).toList();
  }

  private static Object comparable(Object value, UnaryOperator<String> text) {
    if (value instanceof List<?> list) {
      return list.stream().map(element -> comparable(element, text)).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      map.forEach((key, entry) -> entries.put(comparable(key, text), comparable(entry, text)));
      return entries;
    }
    if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    }
    return value instanceof String string ? text.apply(string) : value;
  }
}
