package dev.calve.engine.rollback;

import dev.calve.catalog.commit.HiveTypes;
import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.engine.Blocked;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.cutover.Replay;
import dev.calve.engine.record.Build;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** The Hive definitions that a rollback restores. */
final class Definitions {
  private Definitions() {}

  /**
   * The original definition with the columns that were added since, if Hive's files can take them.
   */
  static HiveTable holding(Converted table) {
    Build build = table.build();
    HiveTable original = build.capture().entry().table();
    Schema then = Replay.mirror(table.work().storage(), build).schema();
    Schema now = table.metadata().schema();
    for (Types.NestedField column : then.columns()) {
      Types.NestedField same = now.asStruct().field(column.fieldId());
      if (same == null
          || !same.name().equals(column.name())
          || !same.type().equals(column.type())) {
        throw refusal(
            "Column %s was dropped, renamed or retyped, which Hive's old files cannot follow."
                .formatted(column.name()));
      }
    }
    List<Types.NestedField> added =
        now.columns().stream()
            .filter(column -> then.asStruct().field(column.fieldId()) == null)
            .toList();
    if (added.isEmpty()) {
      return original;
    }
    Source source = build.capture().source();
    if (source.provider() != null
        || build.mirror().spareColumns()
        || original.properties().keySet().stream()
            .anyMatch(key -> key.startsWith("avro.schema."))) {
      throw refusal(
          "Column %s was added, and this table's old files or stored schema cannot take another column safely."
              .formatted(added.get(0).name()));
    }
    Layout layout = original.layout();
    List<Column> columns = new ArrayList<>(layout.columns());
    added.forEach(
        column ->
            columns.add(
                new Column(
                    column.name().toLowerCase(Locale.ROOT),
                    HiveTypes.name(column.type()),
                    column.doc())));
    Map<String, String> properties = new TreeMap<>(original.properties());
    // Spark would otherwise weigh its own record of the old columns against the entry's.
    properties.keySet().removeIf(key -> key.startsWith("spark.sql.sources.schema"));
    return with(original, original.location(), columns, layout.serdeProperties(), properties);
  }

  /** The same table in another folder. */
  static HiveTable at(HiveTable table, String folder) {
    Map<String, String> serdeProperties = new TreeMap<>(table.layout().serdeProperties());
    serdeProperties.replaceAll((key, value) -> key.equalsIgnoreCase("path") ? folder : value);
    return with(table, folder, table.layout().columns(), serdeProperties, table.properties());
  }

  private static HiveTable with(
      HiveTable table,
      String location,
      List<Column> columns,
      Map<String, String> serdeProperties,
      Map<String, String> properties) {
    Layout layout = table.layout();
    return new HiveTable(
        table.name(),
        table.type(),
        table.managed(),
        table.owner(),
        location,
        new Layout(
            columns,
            layout.inputFormat(),
            layout.outputFormat(),
            layout.serde(),
            serdeProperties,
            layout.bucketColumns()),
        table.partitionKeys(),
        properties);
  }

  private static Blocked refusal(String message) {
    return Blocked.by(
        Code.CANNOT_ROLL_BACK,
        message,
        "Undo a rename with calve evolve. Otherwise use rollback --to cutover, which discards all that was written since.");
  }
}
