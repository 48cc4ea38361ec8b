package dev.calve.engine.observe;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.commit.HiveTypes;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.schema.SparkSchema;
import dev.calve.core.status.Plan;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.record.Build;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The Hive definition that a rollback restores.
 *
 * @param oldFilesFit whether the source files read rightly under its columns
 */
public record HiveDefinition(HiveTable table, boolean oldFilesFit) {

  /**
   * The definition as it was converted, with the columns of an Iceberg schema. Throws {@link
   * BlockedException} if Hive cannot hold them.
   */
  public static HiveDefinition holding(Storage storage, Build build, Schema now) {
    HiveDefinition definition = holding(build, build.metadata(storage).schema(), now);
    if (!definition.oldFilesFit() && build.capture().source().table().fullAcid()) {
      throw fullAcid();
    }
    if (!definition.oldFilesFit() && build.capture().source().bucketed()) {
      throw bucketed();
    }
    return definition;
  }

  /** The same for a table that keeps no source file and no bucket, given the build's schema. */
  public static HiveDefinition holding(Build build, Schema then, Schema now) {
    Source source = build.capture().source();
    HiveTable original = source.table();

    List<HiveType.Field> columns = new ArrayList<>();
    List<HiveType.Field> keys = new ArrayList<>();
    int dataColumns = then.columns().size() - source.partitionColumns().size();
    boolean changed = false;
    for (int i = 0; i < then.columns().size(); i++) {
      Types.NestedField old = then.columns().get(i);
      Types.NestedField column = now.asStruct().field(old.fieldId());
      boolean renamedOrDropped = column == null || !column.name().equals(old.name());
      if (renamedOrDropped && i >= dataColumns) {
        throw refusal("Hive cannot rename or drop the partition key %s.".formatted(old.name()));
      }
      if (column != null) {
        (i < dataColumns ? columns : keys)
            .add(field(column, old, declared(build, source, i), source));
      }
      changed |= renamedOrDropped || !requireNonNull(column).type().equals(old.type());
    }
    List<Types.NestedField> added =
        now.columns().stream()
            .filter(column -> then.asStruct().field(column.fieldId()) == null)
            .toList();
    if (!changed && added.isEmpty()) {
      return new HiveDefinition(original, true);
    }
    added.forEach(column -> columns.add(field(column, null, null, source)));
    boolean storedSchema =
        Stream.of(original.properties(), original.layout().serdeProperties())
            .anyMatch(
                properties -> properties.keySet().stream().anyMatch(HiveDefinition::isAvroSchema));
    boolean oldFilesFit = !changed && !storedSchema && !build.staged().spareColumns();
    if (columns.isEmpty()) {
      throw refusal("A Hive table needs a column beside its partition keys.");
    }

    return new HiveDefinition(withColumns(source, columns, keys), oldFilesFit);
  }

  /** What would stand in a rollback's way if a table had this schema. */
  public static Optional<Finding> obstacle(Storage storage, Build build, Schema schema) {
    try {
      holding(storage, build, schema);
      return Optional.empty();
    } catch (BlockedException refused) {
      return refused.findings().stream().findFirst();
    }
  }

  /** Whether a rollback can keep the table's columns and writes, as far as its metadata tells. */
  static boolean canHold(Storage storage, ConvertedTable table) {
    boolean bucketsChanged =
        table.build().capture().source().bucketed()
            && table.writes().stream().anyMatch(write -> !ConvertedTable.isImport(write));
    return !bucketsChanged
        && !table.outgrewAcid()
        && (table.metadata().schemas().size() == 1
            || obstacle(storage, table.build(), table.metadata().schema()).isEmpty());
  }

  public static BlockedException fullAcid() {
    return BlockedException.by(
        Code.CANNOT_ROLL_BACK,
        "The table was a full ACID table, whose events calve does not write, and it has been changed through Iceberg.",
        "Use rollback --to cutover, which restores the old table and lists the commits that it lacks. Then load those rows with Hive.");
  }

  public static BlockedException bucketed() {
    return refusal("The table is bucketed, and calve does not write Hive's buckets.");
  }

  /**
   * A column's Hive type at the conversion. A SerDe may have reported another than the catalog
   * declares.
   */
  private static HiveType.Field declared(Build build, Source source, int position) {
    Plan.ColumnPlan planned = build.plan().columns().get(position);
    return Stream.concat(source.columns().stream(), source.partitionColumns().stream())
        .filter(
            field ->
                field.name().equals(planned.name())
                    && field.type().text().equals(planned.hiveType()))
        .findFirst()
        .orElseGet(
            () -> new HiveType.Field(planned.name(), HiveType.parse(planned.hiveType()), null));
  }

  /**
   * A column or a nested field, which keeps its declared type wherever Iceberg's has not changed.
   */
  private static HiveType.Field field(
      Types.NestedField now,
      Types.@Nullable NestedField then,
      HiveType.@Nullable Field declared,
      Source source) {
    boolean newName = then == null || !then.name().equals(now.name());
    if (newName
        && !now.name().matches(source.format() == SourceFormat.AVRO ? "[A-Za-z_]\\w*" : "\\w+")) {
      throw refusal("Hive cannot hold a column named '%s'.".formatted(now.name()));
    }
    Type type = now.type();
    if (then != null && declared != null && then.type().equals(type)) {
      return new HiveType.Field(now.name(), declared.type(), now.doc());
    }
    if (!type.isNestedType()) {
      boolean wallClock =
          source.provider() != null && type.equals(Types.TimestampType.withoutZone());
      return switch (type.typeId()) {
        case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, STRING, BINARY, DATE, TIMESTAMP ->
            new HiveType.Field(
                now.name(),
                HiveType.parse(wallClock ? "timestamp_ntz" : HiveTypes.name(type)),
                now.doc());
        default -> throw refusal("Hive has no type for the %s of %s.".formatted(type, now.name()));
      };
    }
    List<Types.NestedField> before = then == null ? List.of() : then.type().asNestedType().fields();
    List<HiveType.Field> parts = new ArrayList<>();
    for (Types.NestedField part : type.asNestedType().fields()) {
      int at = before.stream().map(Types.NestedField::fieldId).toList().indexOf(part.fieldId());
      parts.add(
          at < 0 || declared == null
              ? field(part, null, null, source)
              : field(part, before.get(at), declared.type().fields().get(at), source));
    }
    HiveType nested =
        type.isStructType()
            ? HiveType.struct(parts)
            : type.isListType()
                ? HiveType.list(parts.get(0).type())
                : HiveType.map(parts.get(0).type(), parts.get(1).type());
    return new HiveType.Field(now.name(), nested, now.doc());
  }

  private static HiveTable withColumns(
      Source source, List<HiveType.Field> columns, List<HiveType.Field> keys) {
    HiveTable table = source.table();
    Layout layout = table.layout();
    Map<String, String> properties =
        SparkSchema.withColumns(
            table.properties(), Stream.concat(columns.stream(), keys.stream()).toList());
    Map<String, String> serdeProperties = new TreeMap<>(layout.serdeProperties());
    // Without a stored Avro schema, the SerDe makes one from the columns.
    Stream.of(properties, serdeProperties)
        .forEach(each -> each.keySet().removeIf(HiveDefinition::isAvroSchema));
    // Spark registers a placeholder column for a data source table that Hive cannot read.
    boolean placeholder =
        source.provider() != null
            && !columns(source.columns()).stream()
                .map(Column::type)
                .toList()
                .equals(
                    layout.columns().stream()
                        .map(column -> HiveType.parse(column.type()).text())
                        .toList());
    return new HiveTable(
        table.name(),
        table.type(),
        table.managed(),
        table.owner(),
        table.location(),
        new Layout(
            placeholder ? layout.columns() : columns(columns),
            layout.inputFormat(),
            layout.outputFormat(),
            layout.serde(),
            serdeProperties,
            layout.bucketColumns()),
        table.partitionKeys().isEmpty() ? List.of() : columns(keys),
        properties);
  }

  private static List<Column> columns(List<HiveType.Field> fields) {
    return fields.stream()
        .map(
            field ->
                new Column(
                    field.name().toLowerCase(Locale.ROOT),
                    field.type().text().replace("timestamp_ntz", "timestamp"),
                    field.comment()))
        .toList();
  }

  private static boolean isAvroSchema(String property) {
    return property.startsWith("avro.schema.");
  }

  private static BlockedException refusal(String message) {
    return BlockedException.by(
        Code.CANNOT_ROLL_BACK,
        message,
        "Undo that change through Iceberg. Otherwise use rollback --to cutover, which discards all that was written since.");
  }
}
