package dev.calve.extension.statements;

import dev.calve.extension.partitions.Commit;
import dev.calve.extension.partitions.HiveFolders;
import dev.calve.extension.partitions.HivePartition;
import dev.calve.extension.partitions.HivePartitions;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.DataFiles;
import dev.calve.extension.table.Keys;
import dev.calve.extension.table.Scala;
import dev.calve.extension.table.Selection;
import dev.calve.extension.version.ThisSpark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.analysis.ResolveInsertionBase;
import org.apache.spark.sql.catalyst.analysis.TableOutputResolver;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code INSERT} and {@code insertInto}. */
record Inserts(ConvertedTable table) {
  LogicalPlan insert(InsertIntoStatement insert) {
    Map<String, String> clause = new HashMap<>();
    Scala.map(insert.partitionSpec())
        .forEach(
            (key, value) -> {
              table.keys().indexOf(key);
              if (value.isDefined()) {
                clause.put(key, value.get());
              }
            });
    SortedMap<Integer, String> fixed = table.keys().spec(clause);
    LogicalPlan rows = rows(insert, fixed);
    if (!insert.overwrite()) {
      return append(rows);
    }
    boolean dynamic = fixed.size() < table.keys().size() && overwritesDynamically();
    return new Command(
        "INSERT OVERWRITE", () -> overwrite(rows, fixed, dynamic, insert.ifPartitionNotExists()));
  }

  /** A SerDe table always does. A data source table follows its option, or else the session. */
  private boolean overwritesDynamically() {
    return table.hive().provider().isEmpty()
        || table
            .hive()
            .option("partitionOverwriteMode")
            .orElseGet(() -> SQLConf.get().partitionOverwriteMode().toString())
            .equalsIgnoreCase("dynamic");
  }

  private LogicalPlan rows(InsertIntoStatement insert, SortedMap<Integer, String> fixed) {
    LogicalPlan query = insert.query();
    List<String> given = fixed.keySet().stream().map(table.keys().names()::get).toList();
    List<String> hives = new ArrayList<>(List.of(table.hiveSchema().fieldNames()));
    List<String> icebergs = new ArrayList<>(List.of(table.sparkTable().schema().fieldNames()));
    hives.removeAll(given);
    icebergs.removeAll(given);
    boolean listed = insert.userSpecifiedCols().nonEmpty();
    if (listed) {
      query = new NamedColumns().createProjectForByNameQuery(table.name(), insert);
    }
    // The two orders differ once something other than ADD COLUMNS has put a column behind the keys.
    List<String> names = List.of(query.schema().fieldNames());
    boolean keysLast =
        names.equals(hives) || (insert.partitionSpec().nonEmpty() && !names.equals(icebergs));
    return fitted(query, keysLast ? hives : icebergs, listed || insert.byName(), fixed);
  }

  /** Spark's own handling of an insert's column list. */
  private static final class NamedColumns extends ResolveInsertionBase {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan;
    }
  }

  /**
   * A query's rows, checked and cast as for the Hive table, with the keys that the statement fixes.
   */
  LogicalPlan fitted(
      LogicalPlan query, List<String> order, boolean byName, SortedMap<Integer, String> fixed) {
    StructType schema = table.hiveSchema();
    List<Attribute> expected =
        order.stream()
            .<Attribute>map(name -> DataTypeUtils.toAttribute(storable(schema.apply(name))))
            .toList();
    LogicalPlan cast =
        TableOutputResolver.resolveOutputColumns(
            table.name(), Scala.seq(expected), query, byName, SQLConf.get(), true);
    Keys keys = table.keys();
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : Scala.list(cast.output())) {
      Column value = ThisSpark.column(column);
      String name = order.get(columns.size());
      if (keys.names().contains(name) && column.dataType().equals(DataTypes.StringType)) {
        // In a folder's name, these two are null.
        value =
            functions.when(
                functions.not(value.isin("", ExternalCatalogUtils.DEFAULT_PARTITION_NAME())),
                value);
      }
      DataType stored = table.sparkTable().schema().apply(name).dataType();
      boolean same = DataType.equalsIgnoreNullability(column.dataType(), stored);
      columns.add(
          (NamedExpression) ThisSpark.expression((same ? value : value.cast(stored)).as(name)));
    }
    fixed.forEach(
        (key, text) ->
            columns.add(
                (NamedExpression)
                    ThisSpark.expression(
                        ThisSpark.column(keys.literal(key, keys.parse(key, text)))
                            .as(keys.names().get(key)))));
    return new Project(Scala.seq(columns), cast);
  }

  /**
   * Hive's type, unless it has a length or a timestamp: the conversion stores CHAR without its
   * padding, and a wall-clock time must not pass through a zone that may lack it.
   */
  private StructField storable(StructField hives) {
    StructField icebergs = table.sparkTable().schema().apply(hives.name());
    return hives.dataType().catalogString().matches("(?s).*(char\\(|timestamp).*")
        ? icebergs
        : hives;
  }

  LogicalPlan append(LogicalPlan rows) {
    return DataFiles.append(table.relation(), rows);
  }

  void overwrite(
      LogicalPlan rows, SortedMap<Integer, String> fixed, boolean dynamic, boolean ifAbsent) {
    Selection named = Selection.of(table.keys(), fixed);
    if (ifAbsent
        && !new HivePartitions(table, table.iceberg().operations().refresh())
            .existing(named)
            .isEmpty()) {
      return;
    }
    DataFiles files = new DataFiles(table);
    List<DataFile> written = files.write(rows);
    Set<List<@Nullable Object>> filled = files.partitionsIn(files.tasks(written));
    Commit.run(
        table,
        "INSERT OVERWRITE",
        commit -> {
          HivePartitions partitions = commit.partitions();
          Set<HivePartition> replaced = new HashSet<>();
          if (named.complete()) {
            replaced.add(partitions.named(List.copyOf(fixed.values())));
            replaced.addAll(partitions.known(named));
          } else {
            filled.forEach(values -> replaced.add(partitions.named(table.keys().texts(values))));
            replaced.addAll(partitions.known(Selection.of(table.keys(), filled)));
          }
          if (!dynamic && !named.complete()) {
            // Spark deletes the folders above these partitions, with any that it never registered.
            commit.drop(
                Stream.concat(
                        partitions.existing(named).stream(),
                        new HiveFolders(table).discover().stream())
                    .map(partition -> partitions.named(partition.texts()))
                    .filter(
                        partition ->
                            named.contains(partition.values()) && !replaced.contains(partition))
                    .toList(),
                false);
          }
          commit.empty(replaced, !filled.isEmpty());
          commit.add(written);
        });
  }
}
