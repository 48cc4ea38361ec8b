package dev.calve.jobs.verify;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Copies values out of Spark's rows into plain objects that {@code equals} compares exactly. */
final class Values {
  private static final int SHOWN = 60;

  private Values() {}

  static List<@Nullable Object> row(SpecializedGetters row, List<Types.NestedField> fields) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      values.add(plain(row, i, fields.get(i).type()));
    }
    return values;
  }

  /**
   * Uses the accessor that Spark's generated code would, so that a value of the wrong class fails.
   */
  static @Nullable Object plain(SpecializedGetters from, int i, Type type) {
    if (from.isNullAt(i)) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN -> from.getBoolean(i);
      case INTEGER, DATE -> from.getInt(i);
      case LONG, TIMESTAMP -> from.getLong(i);
      case FLOAT -> from.getFloat(i);
      case DOUBLE -> from.getDouble(i);
      case STRING -> from.getUTF8String(i).copy();
      case BINARY -> ByteBuffer.wrap(from.getBinary(i).clone());
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        BigDecimal value =
            from.getDecimal(i, decimal.precision(), decimal.scale()).toJavaBigDecimal();
        yield value.setScale(
            Math.max(decimal.scale(), value.stripTrailingZeros().scale()),
            RoundingMode.UNNECESSARY);
      }
      case STRUCT ->
          row(from.getStruct(i, type.asStructType().fields().size()), type.asStructType().fields());
      case LIST -> list(from.getArray(i), type.asListType().elementType());
      case MAP -> {
        MapData stored = from.getMap(i);
        List<@Nullable Object> keys = list(stored.keyArray(), type.asMapType().keyType());
        List<@Nullable Object> values = list(stored.valueArray(), type.asMapType().valueType());
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        IntStream.range(0, keys.size())
            .forEach(entry -> map.put(keys.get(entry), values.get(entry)));
        yield map;
      }
      default -> throw new IllegalArgumentException("No Hive type becomes " + type);
    };
  }

  private static List<@Nullable Object> list(ArrayData array, Type element) {
    List<@Nullable Object> values = new ArrayList<>(array.numElements());
    for (int i = 0; i < array.numElements(); i++) {
      values.add(plain(array, i, element));
    }
    return values;
  }

  /** Adding these up gives a checksum that does not depend on the order of the rows. */
  static long hash(List<@Nullable Object> row) {
    long hash = 0;
    for (Object value : row) {
      hash = (hash + (value == null ? 1 : value.hashCode() * 2L)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return hash;
  }

  /** A value as Iceberg's expressions and bounds take it. */
  static Object literal(Object value) {
    return value instanceof UTF8String text ? text.toString() : value;
  }

  static String show(@Nullable Object value, Type type) {
    Object shown = value;
    if (value instanceof Integer days && type.typeId() == Type.TypeID.DATE) {
      shown = LocalDate.ofEpochDay(days);
    } else if (value instanceof Long micros && type.typeId() == Type.TypeID.TIMESTAMP) {
      shown = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    } else if (value instanceof ByteBuffer bytes) {
      shown = "0x" + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
    }
    String text = String.valueOf(shown);
    return text.length() > SHOWN ? text.substring(0, SHOWN) + "…" : text;
  }
}
