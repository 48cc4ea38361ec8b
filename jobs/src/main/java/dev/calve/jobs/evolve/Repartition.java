package dev.calve.jobs.evolve;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import dev.calve.core.CalveException;
import dev.calve.core.job.RewriteJob;
import dev.calve.jobs.JobContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.FileRewriteCoordinator;
import org.apache.iceberg.spark.ScanTaskSetManager;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.iceberg.spark.SparkTableCache;
import org.apache.iceberg.spark.SparkWriteOptions;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Rewrites one batch of files as Iceberg's own compaction does, then reads the copies back. */
public final class Repartition {
  private final SparkSession spark;
  private final Table table;
  private final List<String> staged = new ArrayList<>();

  private Repartition(SparkSession spark, Table table) {
    this.spark = spark;
    this.table = table;
  }

  public static RewriteJob.Result run(JobContext context, RewriteJob job) {
    try (OwnSession session = OwnSession.of(context)) {
      session.spark().conf().set("spark.sql.legacy.allowHashOnMapType", true);
      session.spark().conf().set("spark.sql.caseSensitive", true);
      Repartition work =
          new Repartition(session.spark(), FrozenTable.open(context.site(), job.metadata()));
      try {
        return work.rewrite(Set.copyOf(job.files()));
      } finally {
        work.staged.forEach(work::release);
      }
    }
  }

  private RewriteJob.Result rewrite(Set<String> files) {
    List<FileScanTask> tasks;
    try (CloseableIterable<FileScanTask> all = table.newScan().planFiles()) {
      tasks =
          StreamSupport.stream(all.spliterator(), false)
              .filter(task -> files.contains(task.file().location()))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (tasks.isEmpty()) {
      return new RewriteJob.Result(List.of(), List.of(), 0);
    }
    String source = stage(tasks);
    read(source, Map.of())
        .write()
        .format("iceberg")
        .option(SparkWriteOptions.REWRITTEN_FILE_SCAN_TASK_SET_ID, source)
        .option(
            SparkWriteOptions.DISTRIBUTION_MODE, table.sortOrder().isSorted() ? "range" : "hash")
        .mode("append")
        .save(source);
    Set<DataFile> copies = FileRewriteCoordinator.get().fetchNewFiles(table, source);
    try {
      long rows = verify(source, copies);
      return new RewriteJob.Result(
          tasks.stream().map(task -> task.file().location()).toList(),
          copies.stream().map(file -> ContentFileParser.toJson(file, table.spec())).toList(),
          rows);
    } catch (RuntimeException e) {
      copies.forEach(file -> table.io().deleteFile(file.location()));
      throw e;
    }
  }

  private long verify(String source, Set<DataFile> copies) {
    String schema = SchemaParser.toJson(table.schema());
    String spec = PartitionSpecParser.toJson(table.spec());
    ResidualEvaluator everything = ResidualEvaluator.unpartitioned(Expressions.alwaysTrue());
    List<FileScanTask> tasks =
        copies.stream()
            .<FileScanTask>map(
                file -> new BaseFileScanTask(file, new DeleteFile[0], schema, spec, everything))
            .toList();
    // The row reader checks on the vectorised one that fed the copy.
    Row before = digest(read(source, Map.of(SparkReadOptions.VECTORIZATION_ENABLED, "false")));
    Row after =
        digest(tasks.isEmpty() ? read(source, Map.of()).limit(0) : read(stage(tasks), Map.of()));
    long listed = copies.stream().mapToLong(DataFile::recordCount).sum();
    if (!before.equals(after) || listed != before.getLong(0)) {
      throw CalveException.failed(
          "The rewritten files differ from their source, and were discarded: rows and checksum %s became %s."
              .formatted(before, after));
    }
    return listed;
  }

  /** The count and a checksum that ignores order. A hash skips nulls, so they are marked. */
  private Row digest(Dataset<Row> rows) {
    Column[] parts =
        table.schema().columns().stream()
            .map(field -> rows.col("`" + field.name().replace("`", "``") + "`"))
            .flatMap(column -> Stream.of(column.isNull(), column))
            .toArray(Column[]::new);
    return rows.agg(count(lit(1)), sum(xxhash64(parts).cast("decimal(38,0)"))).first();
  }

  private Dataset<Row> read(String id, Map<String, String> options) {
    return spark
        .read()
        .format("iceberg")
        .options(options)
        .option(SparkReadOptions.SCAN_TASK_SET_ID, id)
        .load(id);
  }

  private String stage(List<FileScanTask> tasks) {
    String id = UUID.randomUUID().toString();
    staged.add(id);
    SparkTableCache.get().add(id, table);
    ScanTaskSetManager.get().stageTasks(table, id, tasks);
    return id;
  }

  private void release(String id) {
    SparkTableCache.get().remove(id);
    ScanTaskSetManager.get().removeTasks(table, id);
    FileRewriteCoordinator.get().clearRewrite(table, id);
  }
}
