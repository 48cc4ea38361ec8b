package dev.calve.jobs.inspect;

import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Statistics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** Puts a footer's statistics on the right Iceberg columns, in Iceberg's types. */
final class FileMetrics {
  /** As Iceberg's own writers cut string and binary bounds. */
  private static final int BOUND_LENGTH = 16;

  private final Footer footer;
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> values = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, ByteBuffer> lower = new HashMap<>();
  private final Map<Integer, ByteBuffer> upper = new HashMap<>();

  private FileMetrics(Footer footer) {
    this.footer = footer;
  }

  static Metrics of(Footer footer, Match row) {
    FileMetrics metrics = new FileMetrics(footer);
    metrics.struct(row, List.of());
    return new Metrics(
        footer.rows(),
        metrics.sizes,
        metrics.values,
        metrics.nulls,
        null,
        metrics.lower,
        metrics.upper);
  }

  private void struct(Match struct, List<String> parent) {
    for (Match field : struct.children()) {
      if (field.stored() != null) {
        List<String> path =
            Stream.concat(parent.stream(), Stream.of(field.present().name())).toList();
        Statistics statistics = footer.statistics().get(path);
        if (field.target().type().isStructType()) {
          struct(field, path);
        } else if (field.target().type().isPrimitiveType() && statistics != null) {
          column(field.target(), statistics);
        }
      }
    }
  }

  private void column(Target column, Statistics statistics) {
    values.put(column.id(), footer.rows());
    if (statistics.bytes() != null) {
      sizes.put(column.id(), statistics.bytes());
    }
    if (statistics.nulls() != null) {
      nulls.put(column.id(), statistics.nulls());
    }
    Type type = column.type();
    Optional.ofNullable(statistics.lower())
        .map(bound -> typed(type, bound))
        .map(FileMetrics::cutDown)
        .ifPresent(bound -> lower.put(column.id(), Conversions.toByteBuffer(type, bound)));
    Optional.ofNullable(statistics.upper())
        .map(bound -> typed(type, bound))
        .map(FileMetrics::cutUp)
        .ifPresent(bound -> upper.put(column.id(), Conversions.toByteBuffer(type, bound)));
  }

  private static @Nullable Object typed(Type type, Object bound) {
    if (bound instanceof Number number) {
      return switch (type.typeId()) {
        case INTEGER, DATE -> Integer.valueOf(number.intValue());
        case LONG, TIMESTAMP -> Long.valueOf(number.longValue());
        case FLOAT -> Float.valueOf(number.floatValue());
        case DOUBLE -> Double.valueOf(number.doubleValue());
        case DECIMAL ->
            number instanceof BigDecimal decimal
                    && decimal.stripTrailingZeros().scale() <= ((Types.DecimalType) type).scale()
                ? decimal.setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY)
                : null;
        default -> null;
      };
    }
    if (bound instanceof byte[] bytes) {
      String text = new String(bytes, StandardCharsets.UTF_8);
      return switch (type.typeId()) {
        case BINARY -> ByteBuffer.wrap(bytes);
        // A bound that is not valid UTF-8 has no place among Iceberg's strings.
        case STRING -> text.indexOf('\uFFFD') < 0 ? text : null;
        default -> null;
      };
    }
    return type.typeId() == Type.TypeID.BOOLEAN ? bound : null;
  }

  private static Object cutDown(Object bound) {
    if (bound instanceof String text) {
      return UnicodeUtil.truncateString(text, BOUND_LENGTH);
    }
    return bound instanceof ByteBuffer bytes
        ? BinaryUtil.truncateBinary(bytes, BOUND_LENGTH)
        : bound;
  }

  private static @Nullable Object cutUp(Object bound) {
    Literal<?> cut;
    if (bound instanceof String text) {
      cut = UnicodeUtil.truncateStringMax(Literal.of(text), BOUND_LENGTH);
    } else if (bound instanceof ByteBuffer bytes) {
      cut = BinaryUtil.truncateBinaryMax(Literal.of(bytes), BOUND_LENGTH);
    } else {
      return bound;
    }
    return cut == null ? null : cut.value();
  }
}
