package dev.calve.jobs.verify;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * What one primitive column of a file really holds, against which statistics and filters are
 * tested.
 */
final class ColumnProfile {
  /** A row that a filter must find. */
  record Witness(String kind, long position, int column, Expression filter) {}

  private record Seen(Object value, long position) {}

  private final Types.NestedField field;
  private final String name;
  private final List<Integer> route;
  private @Nullable Seen least;
  private @Nullable Seen most;
  private long nulls;
  private long nans;
  private long firstNull = -1;
  private long firstNan = -1;

  private ColumnProfile(Types.NestedField field, String name, List<Integer> route) {
    this.field = field;
    this.name = name;
    this.route = route;
  }

  /** One for each primitive that lies under structs alone, since only those can be filtered on. */
  static List<ColumnProfile> of(
      Schema schema, List<Types.NestedField> fields, List<Integer> parent) {
    List<ColumnProfile> profiles = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Types.NestedField field = fields.get(i);
      List<Integer> route = Stream.concat(parent.stream(), Stream.of(i)).toList();
      if (field.type().isStructType()) {
        profiles.addAll(of(schema, field.type().asStructType().fields(), route));
      } else if (field.type().isPrimitiveType()) {
        profiles.add(new ColumnProfile(field, schema.findColumnName(field.fieldId()), route));
      }
    }
    return profiles;
  }

  void add(List<@Nullable Object> row, long position) {
    Object value = row;
    boolean parentIsNull = false;
    for (int step : route) {
      parentIsNull = value == null;
      value = value == null ? null : ((List<?>) value).get(step);
    }
    if (value == null) {
      nulls++;
      // ORC's own statistics miss a null parent, for Spark on the Hive table as for Iceberg.
      firstNull = firstNull < 0 && !parentIsNull ? position : firstNull;
    } else if ((value instanceof Double || value instanceof Float)
        && Double.isNaN(((Number) value).doubleValue())) {
      firstNan = nans++ == 0 ? position : firstNan;
    } else {
      least =
          least == null || compare(value, least.value()) < 0 ? new Seen(value, position) : least;
      most = most == null || compare(value, most.value()) > 0 ? new Seen(value, position) : most;
    }
  }

  /** In a referenced file, a footer that hides a NaN hides it from Spark's filters today too. */
  List<Witness> witnesses(boolean rewritten) {
    List<Witness> witnesses = new ArrayList<>();
    equalTo("least", least).ifPresent(witnesses::add);
    equalTo("most", most).ifPresent(witnesses::add);
    if (firstNull >= 0) {
      witnesses.add(new Witness("null", firstNull, field.fieldId(), Expressions.isNull(name)));
    }
    if (firstNan >= 0) {
      witnesses.add(new Witness("NaN", firstNan, field.fieldId(), Expressions.isNaN(name)));
    }
    if (firstNan >= 0 && rewritten) {
      witnesses.add(
          new Witness(
              "above all",
              firstNan,
              field.fieldId(),
              Expressions.greaterThan(name, most == null ? 0 : most.value())));
    }
    return witnesses;
  }

  /**
   * What a manifest entry says that the values contradict. Engines answer count, min and max from
   * these figures, so over a whole file they have to be exact.
   */
  Optional<String> contradiction(DataFile file, long rows, boolean wholeFile) {
    Long values = figure(file.valueCounts());
    if (wholeFile && values != null && values != rows && route.size() == 1) {
      return Optional.of(
          "column %s has %d values, but the manifest says %d".formatted(name, rows, values));
    }
    if (nans > 0 && figure(file.upperBounds()) != null) {
      return Optional.of(
          "column %s holds NaN, which its upper bound hides from filters".formatted(name));
    }
    // Iceberg's own writers leave a null parent out of a nested field's counts.
    return miscounted(
            "nulls",
            figure(file.nullValueCounts()),
            nulls,
            wholeFile && route.size() == 1,
            route.size() == 1)
        .or(() -> miscounted("NaNs", figure(file.nanValueCounts()), nans, wholeFile, true))
        .or(() -> misbounded("lower", figure(file.lowerBounds()), least, 1, wholeFile))
        .or(() -> misbounded("upper", figure(file.upperBounds()), most, -1, wholeFile));
  }

  private Optional<String> miscounted(
      String what, @Nullable Long claimed, long counted, boolean exact, boolean comparable) {
    return claimed != null && comparable && (claimed < counted || (exact && claimed != counted))
        ? Optional.of(
            "column %s has %d %s, but the manifest says %d".formatted(name, counted, what, claimed))
        : Optional.empty();
  }

  private Optional<String> misbounded(
      String side,
      @Nullable ByteBuffer stored,
      @Nullable Seen seen,
      int outward,
      boolean wholeFile) {
    if (stored == null || seen == null) {
      return Optional.empty();
    }
    Type type = field.type();
    Object bound = Conversions.fromByteBuffer(type, stored);
    Object comparable =
        bound instanceof CharSequence text ? UTF8String.fromString(text.toString()) : bound;
    int order = Integer.signum(compare(comparable, seen.value()));
    boolean cut = type.typeId() == Type.TypeID.STRING || type.typeId() == Type.TypeID.BINARY;
    return order == outward || (order != 0 && wholeFile && !cut)
        ? Optional.of(
            "column %s holds %s, but its %s bound is %s"
                .formatted(name, Values.show(seen.value(), type), side, Values.show(bound, type)))
        : Optional.empty();
  }

  private <T> @Nullable T figure(@Nullable Map<Integer, T> figures) {
    return figures == null ? null : figures.get(field.fieldId());
  }

  private Optional<Witness> equalTo(String kind, @Nullable Seen seen) {
    if (seen == null
        || (seen.value() instanceof UTF8String text
            && !UTF8String.fromString(text.toString()).equals(text))) {
      return Optional.empty();
    }
    return Optional.of(
        new Witness(
            kind,
            seen.position(),
            field.fieldId(),
            Expressions.equal(name, Values.literal(seen.value()))));
  }

  /** As SQL orders values: bytes are unsigned, and the two zeros are equal. */
  private static int compare(Object one, Object other) {
    if (one instanceof UTF8String text) {
      return text.compareTo((UTF8String) other);
    }
    if (one instanceof ByteBuffer bytes) {
      return Comparators.unsignedBytes().compare(bytes, (ByteBuffer) other);
    }
    if (one instanceof BigDecimal decimal) {
      return decimal.compareTo((BigDecimal) other);
    }
    if (one instanceof Boolean flag) {
      return flag.compareTo((Boolean) other);
    }
    return one instanceof Double || one instanceof Float
        ? Double.compare(((Number) one).doubleValue() + 0.0, ((Number) other).doubleValue() + 0.0)
        : Long.compare(((Number) one).longValue(), ((Number) other).longValue());
  }
}
