package dev.calve.extension.table;

import dev.calve.extension.version.ThisSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.ScanTaskSetManager;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a table's data files with Iceberg's own readers and writers, and commits none.
 */
public record DataFiles(ConvertedTable table) {
  /** A table whose appends only note their files. */
  private static final class Uncommitted extends BaseTable {
    private final transient List<DataFile> files = new ArrayList<>();

    Uncommitted(BaseTable table) {
      super(table.operations(), table.name());
    }

    @Override
    public AppendFiles newAppend() {
      return (AppendFiles)
          Proxy.newProxyInstance(
              AppendFiles.class.getClassLoader(),
              new Class<?>[] {AppendFiles.class},
              (append, method, arguments) -> {
                if (method.getName().equals("appendFile")) {
                  files.add((DataFile) arguments[0]);
                }
                return append;
              });
    }
  }

  /** Writes rows that have the table's column names, in the table's present layout. */
  public List<DataFile> write(LogicalPlan rows) {
    Uncommitted target = new Uncommitted(table.iceberg());
    DataSourceV2Relation relation =
        ThisSpark.relation(ThisSpark.sparkTable(target), table.catalog(), table.identifier());
    table
        .spark()
        .sessionState()
        .executePlan(append(relation, rows), CommandExecutionMode.ALL())
        .assertCommandExecuted();
    return target.files;
  }

  /**
   * Rows that need no cast and no reordering pass whatever spark.sql.storeAssignmentPolicy says.
   */
  public static LogicalPlan append(DataSourceV2Relation relation, LogicalPlan rows) {
    List<NamedExpression> columns =
        Stream.of(relation.schema().fieldNames())
            .<NamedExpression>map(UnresolvedAttribute::quoted)
            .toList();
    return AppendData.byName(
        relation, new Project(Scala.seq(columns), rows), Scala.immutable(Map.of()));
  }

  /** The files that may hold selected rows at a commit. */
  public List<FileScanTask> plan(TableMetadata commit, Selection selection) {
    return plan(scan(commit), selection);
  }

  /** Writes anew the selected rows of an earlier snapshot. */
  public List<DataFile> restore(TableMetadata commit, long snapshot, Selection selection) {
    return query(
        plan(scan(commit).useSnapshot(snapshot), selection),
        rows -> write(rows.where(selection.column()).queryExecution().analyzed()));
  }

  private TableScan scan(TableMetadata commit) {
    BaseTable iceberg = table.iceberg();
    return new BaseTable(
            new StaticTableOperations(commit, iceberg.io(), iceberg.locationProvider()),
            iceberg.name())
        .newScan();
  }

  private List<FileScanTask> plan(TableScan whole, Selection selection) {
    TableScan scan =
        whole.filter(selection.filter()).ignoreResiduals().includeColumnStats(table.keys().names());
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
      planned.forEach(tasks::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tasks.removeIf(
        task -> partitionOf(task).filter(values -> !selection.contains(values)).isPresent());
    return tasks;
  }

  /** Runs a query on the rows of some files. */
  public <T> T query(List<FileScanTask> tasks, Function<Dataset<Row>, T> query) {
    String id = UUID.randomUUID().toString();
    ScanTaskSetManager.get().stageTasks(table.iceberg(), id, tasks);
    try {
      return query.apply(ThisSpark.rows(table.spark(), ThisSpark.staged(table.iceberg(), id)));
    } finally {
      ScanTaskSetManager.get().removeTasks(table.iceberg(), id);
    }
  }

  /**
   * Hive's partitions that have rows in some files. It reads only those whose metadata does not
   * tell.
   */
  public Set<List<@Nullable Object>> partitionsIn(List<FileScanTask> tasks) {
    Set<List<@Nullable Object>> partitions = new HashSet<>();
    List<FileScanTask> mixed = new ArrayList<>();
    tasks.forEach(
        task -> partitionOf(task).ifPresentOrElse(partitions::add, () -> mixed.add(task)));
    if (!mixed.isEmpty()) {
      Keys keys = table.keys();
      Column[] columns =
          IntStream.range(0, keys.size()).mapToObj(keys::column).toArray(Column[]::new);
      InternalRow[] found =
          query(
              mixed,
              rows ->
                  rows.select(columns).distinct().queryExecution().executedPlan().executeCollect());
      Stream.of(found).map(keys::values).forEach(partitions::add);
    }
    return partitions;
  }

  /** Tasks for files that are in no snapshot yet. */
  public List<FileScanTask> tasks(List<DataFile> files) {
    String schema = SchemaParser.toJson(table.iceberg().schema());
    return files.stream()
        .<FileScanTask>map(
            file ->
                new BaseFileScanTask(
                    file,
                    new DeleteFile[0],
                    schema,
                    PartitionSpecParser.toJson(table.iceberg().specs().get(file.specId())),
                    ResidualEvaluator.unpartitioned(Expressions.alwaysTrue())))
        .toList();
  }

  /**
   * The one Hive partition of all of a file's rows, if its partition tuple or its bounds prove it.
   */
  public Optional<List<@Nullable Object>> partitionOf(FileScanTask task) {
    DataFile file = task.file();
    List<PartitionField> spec =
        table.iceberg().specs().getOrDefault(file.specId(), task.spec()).fields();
    List<@Nullable Object> values = new ArrayList<>();
    for (Types.NestedField key : table.keys().fields()) {
      int id = key.fieldId();
      OptionalInt identity =
          IntStream.range(0, spec.size())
              .filter(i -> spec.get(i).sourceId() == id && spec.get(i).transform().isIdentity())
              .findFirst();
      Optional<Long> nulls = metric(file.nullValueCounts(), id);
      Optional<ByteBuffer> lower = metric(file.lowerBounds(), id);
      Object value;
      if (identity.isPresent()) {
        value = file.partition().get(identity.getAsInt(), Object.class);
      } else if (nulls.equals(Optional.of(file.recordCount()))) {
        value = null;
      } else if (nulls.equals(Optional.of(0L))
          && lower.isPresent()
          && lower.equals(metric(file.upperBounds(), id))) {
        value = Conversions.fromByteBuffer(key.type(), lower.get());
      } else {
        return Optional.empty();
      }
      values.add(value instanceof CharSequence ? value.toString() : value);
    }
    return Optional.of(values);
  }

  private static <T> Optional<T> metric(@Nullable Map<Integer, T> metrics, int column) {
    return Optional.ofNullable(metrics).map(present -> present.get(column));
  }
}
