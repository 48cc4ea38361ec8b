package dev.calve.jobs.source;

import dev.calve.core.schema.HiveType;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Stored.Kind;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.HiveBaseChar;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.io.DateWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** Takes a table's values out of the objects that a SerDe gives. */
public final class HiveValues {
  private interface Getter {
    @Nullable Object get(Object value);
  }

  private final Coercion coercion;
  private final boolean instants;

  HiveValues(Coercion coercion, boolean instants) {
    this.coercion = coercion;
    this.instants = instants;
  }

  public static TypeInfo typeInfo(HiveType type) {
    List<TypeInfo> parts = type.fields().stream().map(field -> typeInfo(field.type())).toList();
    if (type.declaredAsUnion()) {
      return TypeInfoFactory.getUnionTypeInfo(parts.subList(1, parts.size()));
    }
    return switch (type.kind()) {
      case LIST -> TypeInfoFactory.getListTypeInfo(parts.get(0));
      case MAP -> TypeInfoFactory.getMapTypeInfo(parts.get(0), parts.get(1));
      case STRUCT ->
          TypeInfoFactory.getStructTypeInfo(
              type.fields().stream().map(HiveType.Field::name).toList(), parts);
      default -> TypeInfoFactory.getPrimitiveTypeInfo(type.text());
    };
  }

  Function<Object, InternalRow> row(Target struct, ObjectInspector inspector) {
    StructObjectInspector fields = (StructObjectInspector) inspector;
    List<Getter> getters = new ArrayList<>();
    for (Target child : struct.children()) {
      StructField field =
          fields.getAllStructFieldRefs().stream()
              .filter(f -> f.getFieldName().equalsIgnoreCase(child.name()))
              .findFirst()
              .orElse(null);
      if (field == null) {
        getters.add(row -> null);
      } else {
        Getter getter = getter(child, field.getFieldObjectInspector());
        getters.add(row -> value(fields.getStructFieldData(row, field), getter));
      }
    }
    // A SerDe gives null for a line that it cannot parse, and Hive shows a row of nulls.
    return row -> {
      @Nullable Object[] values = new Object[getters.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = value(row, getters.get(i));
      }
      return new GenericInternalRow(values);
    };
  }

  private static @Nullable Object value(@Nullable Object value, Getter getter) {
    return value == null ? null : getter.get(value);
  }

  private static ArrayData array(Collection<?> values, Getter getter) {
    return new GenericArrayData(values.stream().map(value -> value(value, getter)).toArray());
  }

  private Getter getter(Target target, ObjectInspector inspector) {
    if (inspector instanceof ListObjectInspector list) {
      Getter element = getter(target.children().get(0), list.getListElementObjectInspector());
      return value -> list.getList(value) == null ? null : array(list.getList(value), element);
    }
    if (inspector instanceof MapObjectInspector map) {
      Getter key = getter(target.children().get(0), map.getMapKeyObjectInspector());
      Getter mapped = getter(target.children().get(1), map.getMapValueObjectInspector());
      return value -> {
        Map<?, ?> entries = map.getMap(value);
        return entries == null
            ? null
            : new ArrayBasedMapData(array(entries.keySet(), key), array(entries.values(), mapped));
      };
    }
    if (inspector instanceof UnionObjectInspector union) {
      return union(target, union);
    }
    if (inspector instanceof PrimitiveObjectInspector primitive) {
      Function<Object, @Nullable Object> coerce = coercion.of(stored(target, primitive), target);
      boolean text =
          primitive.getPrimitiveCategory() == PrimitiveObjectInspector.PrimitiveCategory.STRING
              && primitive.preferWritable();
      // Text keeps bytes that are not valid UTF-8, where a String would replace them.
      return value ->
          value(
              text
                  ? primitive.getPrimitiveWritableObject(value)
                  : primitive.getPrimitiveJavaObject(value),
              java -> coerce.apply(raw(target, java)));
    }
    return row(target, inspector)::apply;
  }

  private Getter union(Target target, UnionObjectInspector union) {
    List<ObjectInspector> alternatives = union.getObjectInspectors();
    List<Getter> getters =
        IntStream.range(0, alternatives.size())
            .mapToObj(tag -> getter(target.children().get(tag + 1), alternatives.get(tag)))
            .toList();
    return value -> {
      int tag = union.getTag(value);
      // Text whose tag names no alternative reads as null.
      if (tag < 0 || tag >= getters.size()) {
        return null;
      }
      @Nullable Object[] fields = new Object[target.children().size()];
      fields[0] = tag;
      fields[tag + 1] = value(union.getField(value), getters.get(tag));
      return new GenericInternalRow(fields);
    };
  }

  private Stored stored(Target target, PrimitiveObjectInspector inspector) {
    Kind kind =
        switch (inspector.getPrimitiveCategory()) {
          case BOOLEAN -> Kind.BOOLEAN;
          case BYTE, SHORT, INT -> Kind.INT;
          case LONG -> Kind.LONG;
          case FLOAT -> Kind.FLOAT;
          case DOUBLE -> Kind.DOUBLE;
          case DECIMAL -> Kind.DECIMAL;
          case STRING, CHAR, VARCHAR -> Kind.STRING;
          case BINARY -> Kind.BINARY;
          case DATE -> Kind.DATE;
          case TIMESTAMP -> Kind.TIMESTAMP;
          default -> Kind.OTHER;
        };
    Stored stored = Stored.leaf(target.name(), kind, inspector.getTypeName());
    return instants ? stored : stored.with(Stored.Trait.WALL_CLOCK);
  }

  private Object raw(Target target, Object value) {
    if (value instanceof Text text) {
      return text.copyBytes();
    }
    if (value instanceof HiveChar padded) {
      return padded.getStrippedValue().getBytes(StandardCharsets.UTF_8);
    }
    if (value instanceof String || value instanceof HiveBaseChar) {
      return value.toString().getBytes(StandardCharsets.UTF_8);
    }
    if (value instanceof HiveDecimal decimal) {
      return decimal.bigDecimalValue();
    }
    if (value instanceof java.sql.Date date) {
      return DateWritable.dateToDays(date);
    }
    if (value instanceof java.sql.Timestamp timestamp) {
      Instant instant = timestamp.toInstant();
      return TimeUnit.SECONDS.toMicros(instant.getEpochSecond())
          + coercion.micros(target, instant.getNano());
    }
    return value;
  }
}
