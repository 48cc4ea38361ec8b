package dev.calve.extension.statements;

import dev.calve.extension.partitions.Commit;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.KeysLastTable;
import dev.calve.extension.table.Scala;
import dev.calve.extension.version.ThisSpark;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.internal.SQLConf;

/** The statements that change, copy or drop a table's definition. */
record TableCommands(ConvertedTable table) {
  /** The table property that lets {@code DROP TABLE} discard rows which Hive would have kept. */
  private static final String DISCARD_ON_DROP = "calve.discard-on-drop";

  /** Whether columns go where Hive puts them, rather than where Iceberg's own syntax says. */
  static boolean unplaced(AddColumns add) {
    return Scala.list(add.columnsToAdd()).stream()
        .allMatch(
            column ->
                column.path().isEmpty()
                    && column.position().isEmpty()
                    && column.nullable()
                    && !ThisSpark.hasDefault(column));
  }

  /** Hive adds columns before its partition keys. */
  void addColumns(List<QualifiedColType> columns) {
    try {
      UpdateSchema update = adding(table.iceberg().updateSchema(), columns);
      if (!table.iceberg().properties().containsKey(KeysLastTable.PROPERTY)) {
        columns.forEach(column -> update.moveBefore(column.colName(), table.keys().names().get(0)));
      }
      update.commit();
    } catch (RuntimeException failure) {
      // By default a metastore compares types by position, and so refuses to move a key.
      if (!ExceptionUtils.getStackTrace(failure).contains("in their respective positions")) {
        throw failure;
      }
      table.iceberg().refresh();
      Transaction transaction = table.iceberg().newTransaction();
      adding(transaction.updateSchema(), columns).commit();
      transaction
          .updateProperties()
          .set(KeysLastTable.PROPERTY, KeysLastTable.value(table.keys()))
          .commit();
      transaction.commitTransaction();
    }
    ThisSpark.uncache(table.spark(), table.relation());
  }

  private static UpdateSchema adding(UpdateSchema update, List<QualifiedColType> columns) {
    update.caseSensitive(SQLConf.get().caseSensitiveAnalysis());
    for (QualifiedColType column : columns) {
      update.addColumn(
          null,
          column.colName(),
          SparkSchemaUtil.convert(CharVarcharUtils.replaceCharVarcharWithString(column.dataType())),
          Scala.optional(column.comment()).orElse(null));
    }
    return update;
  }

  /**
   * Iceberg keeps counts and bounds at each commit, and lacks only the numbers of distinct values.
   */
  void analyzeColumns(Optional<List<String>> named) {
    Schema schema = table.iceberg().schema();
    String[] columns =
        named
            .map(
                names ->
                    names.stream()
                        .map(
                            name ->
                                Optional.ofNullable(schema.caseInsensitiveFindField(name))
                                    .map(Types.NestedField::name)
                                    .orElse(name)))
            .orElseGet(
                () ->
                    schema.columns().stream()
                        .filter(column -> column.type().isPrimitiveType())
                        .map(Types.NestedField::name))
            .toArray(String[]::new);
    SparkActions.get(table.spark()).computeTableStats(table.iceberg()).columns(columns).execute();
  }

  /**
   * The new table is a Hive table, as it would have been. The policy decides whether it stays one.
   */
  void createLike(CreateTableLikeCommand like) {
    if (table.hive().bucketed()) {
      throw table.refusal(
          "it no longer has Hive's buckets to copy",
          "Use CREATE TABLE with the columns and CLUSTERED BY.");
    }
    CatalogStorageFormat format = like.fileFormat();
    CatalogTable copy =
        table
            .hive()
            .describe(
                like.targetTable(),
                format.locationUri(),
                table.hiveSchema(),
                table.keys().names(),
                Scala.map(like.properties()));
    boolean storedAs = format.inputFormat().isDefined();
    copy =
        ThisSpark.table(
            copy.identifier(),
            storedAs ? format : copy.storage(),
            copy.schema(),
            Scala.optional(like.provider()).orElse(storedAs ? "hive" : copy.provider().get()),
            table.keys().names(),
            copy.tracksPartitionsInCatalog(),
            copy.properties());
    table.spark().sessionState().catalog().createTable(copy, like.ifNotExists(), true);
  }

  /**
   * Drops the entry, and leaves its name as if calve had never known it. No file is deleted: the
   * record, and the folder of a table that was managed, move to {@code dropped/}.
   */
  void drop() throws IOException {
    boolean managed = table.hive().managed();
    if (!managed
        && hasOwnRows()
        && !Boolean.parseBoolean(table.iceberg().properties().get(DISCARD_ON_DROP))) {
      throw table.refusal(
          "it was external, but its folder %s lacks what was written since, so a new table there would lose rows"
              .formatted(table.hive().folder()),
          "Use INSERT OVERWRITE, or run calve rollback first. To drop it all the same, first run ALTER TABLE %s SET TBLPROPERTIES ('%s'='true')."
              .formatted(table.name(), DISCARD_ON_DROP));
    }
    Path records = new Path(table.records());
    Path dropped = new Path(table.recordFolder(), "dropped/" + table.cutover().id());
    Path folder = new Path(table.hive().folder());
    ThisSpark.uncache(table.spark(), table.relation());
    ((TableCatalog) table.catalog()).dropTable(table.identifier());
    // Until the record has moved, calve sync can undo the drop, for which it needs the files.
    table.move(records, new Path(dropped, "records"));
    if (managed && table.fileSystem(folder).exists(folder)) {
      table.move(folder, new Path(dropped, "table"));
    }
  }

  /** Whether the table's rows may differ from those of the files in Hive's folders. */
  private boolean hasOwnRows() {
    Snapshot oldest = null;
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table.iceberg())) {
      Map<String, String> summary = snapshot.summary();
      boolean followsFolders =
          summary.containsKey("calve.import")
              || snapshot.operation().equals(DataOperations.REPLACE)
              || Set.of("ADD PARTITION", "MSCK REPAIR TABLE")
                  .contains(summary.getOrDefault(Commit.STATEMENT, ""));
      if (!followsFolders) {
        return true;
      }
      oldest = snapshot;
    }
    return oldest != null && oldest.parentId() != null;
  }
}
