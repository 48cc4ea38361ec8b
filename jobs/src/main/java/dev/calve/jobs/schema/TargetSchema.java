package dev.calve.jobs.schema;

import dev.calve.core.request.Timestamps;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The result's schema: the data columns, then the partition columns under an identity spec.
 *
 * @param row the data columns, which files hold
 */
public record TargetSchema(
    Schema schema, PartitionSpec spec, Target row, List<Target> partitionColumns)
    implements Serializable {

  /** Columns that an earlier schema has keep their ids. */
  public static TargetSchema of(Source source, Timestamps timestamps, @Nullable Schema earlier) {
    AtomicInteger ids = new AtomicInteger();
    List<Types.NestedField> fields = new ArrayList<>();
    fields.addAll(
        fields(source.columns(), zoned(timestamps, source.format().holdsInstants()), ids));
    fields.addAll(fields(source.partitionColumns(), zoned(timestamps, false), ids));
    Schema fresh = TypeUtil.assignIncreasingFreshIds(new Schema(fields));
    Schema schema = earlier == null ? fresh : TypeUtil.reassignOrRefreshIds(fresh, earlier);

    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    source.partitionColumns().forEach(column -> spec.identity(column.name()));
    int data = source.columns().size();
    List<Types.NestedField> columns = schema.columns();
    Target row =
        new Target(
            "",
            "",
            Target.ROW,
            HiveType.struct(source.columns()),
            Types.StructType.of(columns.subList(0, data)),
            targets(source.columns(), columns.subList(0, data), ""));
    return new TargetSchema(
        schema,
        spec.build(),
        row,
        targets(source.partitionColumns(), columns.subList(data, columns.size()), ""));
  }

  public List<Plan.ColumnPlan> columnPlans() {
    return Stream.concat(row.children().stream(), partitionColumns.stream())
        .map(
            column ->
                new Plan.ColumnPlan(column.name(), column.declared().text(), describe(column)))
        .toList();
  }

  private static String describe(Target column) {
    Stream<Target> parts = column.children().stream();
    return switch (column.type().typeId()) {
      case STRUCT ->
          parts
              .map(part -> part.name() + ":" + describe(part))
              .collect(Collectors.joining(",", "struct<", ">"));
      case LIST -> parts.map(TargetSchema::describe).collect(Collectors.joining(",", "list<", ">"));
      case MAP -> parts.map(TargetSchema::describe).collect(Collectors.joining(",", "map<", ">"));
      default -> column.type().toString().replace(" ", "");
    };
  }

  private static Type zoned(Timestamps choice, boolean instants) {
    return choice == Timestamps.TIMESTAMPTZ || (choice == Timestamps.AUTO && instants)
        ? Types.TimestampType.withZone()
        : Types.TimestampType.withoutZone();
  }

  private static List<Types.NestedField> fields(
      List<Field> fields, Type timestamp, AtomicInteger ids) {
    return fields.stream()
        .map(
            field ->
                Types.NestedField.optional(
                    ids.incrementAndGet(),
                    field.name(),
                    type(field.type(), timestamp, ids),
                    field.comment()))
        .toList();
  }

  private static Type type(HiveType declared, Type timestamp, AtomicInteger ids) {
    List<Types.NestedField> parts = fields(declared.fields(), timestamp, ids);
    return switch (declared.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case TINYINT, SMALLINT, INT -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(declared.size(), declared.scale());
      case STRING, CHAR, VARCHAR -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case DATE -> Types.DateType.get();
      case TIMESTAMP -> timestamp;
      case WALL_CLOCK -> Types.TimestampType.withoutZone();
      case INSTANT -> Types.TimestampType.withZone();
      case LIST -> Types.ListType.ofOptional(parts.get(0).fieldId(), parts.get(0).type());
      case MAP ->
          Types.MapType.ofOptional(
              parts.get(0).fieldId(),
              parts.get(1).fieldId(),
              parts.get(0).type(),
              parts.get(1).type());
      case STRUCT -> Types.StructType.of(parts);
      case UNSUPPORTED ->
          throw new IllegalArgumentException("Iceberg has no type for " + declared.text());
    };
  }

  private static List<Target> targets(
      List<Field> declared, List<Types.NestedField> fields, String prefix) {
    List<Target> targets = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Types.NestedField field = fields.get(i);
      HiveType type = declared.get(i).type();
      String path = prefix + field.name();
      List<Target> children =
          field.type().isNestedType()
              ? targets(type.fields(), field.type().asNestedType().fields(), path + ".")
              : List.of();
      targets.add(new Target(field.name(), path, field.fieldId(), type, field.type(), children));
    }
    return List.copyOf(targets);
  }
}
