package dev.calve.sandbox.spark;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A statement's result, in Spark's order.
 *
 * <p>Values are Integer (also for tinyint and smallint), Long, Float, Double, BigDecimal, Boolean,
 * String, ByteBuffer, LocalDate, Instant (timestamp), LocalDateTime (timestamp_ntz), List (array
 * and struct), Map or null.
 *
 * @param types as in DDL, such as {@code array<bigint>}
 */
public record Rows(List<String> columns, List<String> types, List<List<@Nullable Object>> values) {
  /** The one value of a result with one row and one column. */
  public @Nullable Object single() {
    if (values.size() != 1 || columns.size() != 1) {
      throw new IllegalStateException("Not a single value: " + this);
    }
    return values.get(0).get(0);
  }

  /** Each row as its values joined by {@code |}, sorted. */
  public List<String> lines() {
    return values.stream()
        .map(row -> row.stream().map(Rows::text).collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }

  private static String text(@Nullable Object value) {
    return value instanceof ByteBuffer bytes
        ? HexFormat.of().formatHex(bytes.array(), bytes.arrayOffset(), bytes.limit())
        : String.valueOf(value);
  }
}
