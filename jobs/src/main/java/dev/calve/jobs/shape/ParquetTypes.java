package dev.calve.jobs.shape;

import dev.calve.jobs.shape.Stored.Kind;
import dev.calve.jobs.shape.Stored.Trait;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;

/** Reads a Parquet schema, with the format's backward-compatibility rules for lists and maps. */
final class ParquetTypes {
  private ParquetTypes() {}

  static Stored struct(GroupType group) {
    return Stored.nested(
        group.getName(), Kind.STRUCT, group.getFields().stream().map(ParquetTypes::field).toList());
  }

  private static Stored field(Type type) {
    return type.isRepetition(Repetition.REPEATED)
        ? Stored.nested(type.getName(), Kind.LIST, List.of(value(type))).with(Trait.IRREGULAR)
        : value(type);
  }

  private static Stored value(Type type) {
    Stored stored =
        type.isPrimitive() ? primitive(type.asPrimitiveType()) : group(type.asGroupType());
    return stored.withId(type.getId() == null ? null : type.getId().intValue());
  }

  private static Stored group(GroupType group) {
    LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
    if (annotation == null) {
      return struct(group);
    }
    if (group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED)) {
      Type repeated = group.getType(0);
      if (annotation.equals(LogicalTypeAnnotation.listType())) {
        return isElement(repeated, group.getName())
            ? Stored.nested(group.getName(), Kind.LIST, List.of(value(repeated)))
                .with(Trait.IRREGULAR)
            : Stored.nested(
                group.getName(), Kind.LIST, List.of(field(repeated.asGroupType().getType(0))));
      }
      boolean map =
          annotation.equals(LogicalTypeAnnotation.mapType())
              || annotation instanceof MapKeyValueTypeAnnotation;
      if (map && !repeated.isPrimitive() && repeated.asGroupType().getFieldCount() == 2) {
        Stored stored =
            Stored.nested(group.getName(), Kind.MAP, struct(repeated.asGroupType()).children());
        boolean regular =
            repeated.asGroupType().getType(0).isRepetition(Repetition.REQUIRED)
                && !(annotation instanceof MapKeyValueTypeAnnotation);
        return regular ? stored : stored.with(Trait.IRREGULAR);
      }
    }
    return Stored.leaf(group.getName(), Kind.OTHER, "a group marked " + annotation);
  }

  /** Whether a list's repeated field is the element itself, as in the two-level layouts. */
  private static boolean isElement(Type repeated, String list) {
    return repeated.isPrimitive()
        || repeated.asGroupType().getFieldCount() > 1
        || repeated.getName().equals("array")
        || repeated.getName().equals(list + "_tuple");
  }

  private static Stored primitive(PrimitiveType type) {
    String name = type.getName();
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    String physical = type.getPrimitiveTypeName() + (annotation == null ? "" : " " + annotation);
    if (annotation == null) {
      return switch (type.getPrimitiveTypeName()) {
        case BOOLEAN -> Stored.leaf(name, Kind.BOOLEAN, physical);
        case INT32 -> Stored.leaf(name, Kind.INT, physical).sized(32, 0);
        case INT64 -> Stored.leaf(name, Kind.LONG, physical).sized(64, 0);
        case FLOAT -> Stored.leaf(name, Kind.FLOAT, physical);
        case DOUBLE -> Stored.leaf(name, Kind.DOUBLE, physical);
        case INT96 -> Stored.leaf(name, Kind.TIMESTAMP, physical, Trait.INT96);
        case BINARY -> Stored.leaf(name, Kind.BINARY, physical);
        case FIXED_LEN_BYTE_ARRAY -> Stored.leaf(name, Kind.BINARY, physical, Trait.IRREGULAR);
      };
    }
    if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
      return Stored.leaf(name, Kind.DECIMAL, physical)
          .sized(decimal.getPrecision(), decimal.getScale());
    }
    if (annotation instanceof IntLogicalTypeAnnotation integer) {
      Stored stored =
          Stored.leaf(name, integer.getBitWidth() == 64 ? Kind.LONG : Kind.INT, physical)
              .sized(integer.getBitWidth(), 0);
      return integer.isSigned() ? stored : stored.with(Trait.UNSIGNED);
    }
    if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
      Stored stored =
          switch (timestamp.getUnit()) {
            case MILLIS -> Stored.leaf(name, Kind.TIMESTAMP, physical, Trait.MILLIS);
            case MICROS -> Stored.leaf(name, Kind.TIMESTAMP, physical);
            case NANOS -> Stored.leaf(name, Kind.TIMESTAMP, physical, Trait.NANOS);
          };
      return timestamp.isAdjustedToUTC() ? stored : stored.with(Trait.WALL_CLOCK);
    }
    if (annotation.equals(LogicalTypeAnnotation.dateType())) {
      return Stored.leaf(name, Kind.DATE, physical);
    }
    if (annotation.equals(LogicalTypeAnnotation.stringType())) {
      return Stored.leaf(name, Kind.STRING, physical);
    }
    if (annotation.equals(LogicalTypeAnnotation.enumType())
        || annotation.equals(LogicalTypeAnnotation.jsonType())) {
      return Stored.leaf(name, Kind.STRING, physical, Trait.IRREGULAR);
    }
    return annotation.equals(LogicalTypeAnnotation.bsonType())
        ? Stored.leaf(name, Kind.BINARY, physical, Trait.IRREGULAR)
        : Stored.leaf(name, Kind.OTHER, physical);
  }
}
