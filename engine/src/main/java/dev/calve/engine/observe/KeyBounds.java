package dev.calve.engine.observe;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;

/** The values of a Hive table's partition keys that some rows can have: a range for each key. */
public record KeyBounds(List<Range> ranges) {

  /**
   * One key's values. The bounds are both strings or both decimals, or null where they are unknown.
   *
   * @param values whether a row can have a value
   * @param nulls whether a row can have none
   */
  record Range(@Nullable Object lower, @Nullable Object upper, boolean values, boolean nulls) {
    static final Range ANY = new Range(null, null, true, true);

    static Range of(@Nullable Object value) {
      return new Range(value, value, value != null, value == null);
    }

    boolean single() {
      return values ? !nulls && lower != null && lower.equals(upper) : nulls;
    }

    boolean overlaps(Range other) {
      return (nulls && other.nulls)
          || (values && other.values && ordered(lower, other.upper) && ordered(other.lower, upper));
    }

    private static boolean ordered(@Nullable Object low, @Nullable Object high) {
      if (low == null || high == null) {
        return true;
      }
      return low instanceof BigDecimal number
          ? number.compareTo((BigDecimal) high) <= 0
          : Comparators.charSequences().compare((String) low, (String) high) <= 0;
    }
  }

  /** Whether all the rows lie in one Hive partition. */
  public boolean single() {
    return ranges.stream().allMatch(Range::single);
  }

  public boolean overlaps(KeyBounds other) {
    return IntStream.range(0, ranges.size())
        .allMatch(key -> ranges.get(key).overlaps(other.ranges.get(key)));
  }
}
