package dev.calve.jobs.evolve;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import dev.calve.core.CalveException;
import dev.calve.core.job.RewriteJob;
import dev.calve.jobs.rewrite.NanBounds;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.version.ThisSpark;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.spark.FileRewriteCoordinator;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.iceberg.spark.SparkWriteOptions;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Rewrites one batch of files as Iceberg's own compaction does, then reads the copies back. */
public final class Repartition {
  private final StagedScans scans;
  private final Table table;

  private Repartition(StagedScans scans, Table table) {
    this.scans = scans;
    this.table = table;
  }

  public static RewriteJob.Result run(JobContext context, RewriteJob job) {
    try (OwnSession session = OwnSession.of(context)) {
      session.spark().conf().set("spark.sql.legacy.allowHashOnMapType", true);
      session.spark().conf().set("spark.sql.caseSensitive", true);
      Table table = FrozenTable.open(context.environment(), job.metadata());
      try (StagedScans scans = new StagedScans(session.spark(), table)) {
        return new Repartition(scans, table).rewrite(Set.copyOf(job.files()));
      }
    }
  }

  private RewriteJob.Result rewrite(Set<String> files) {
    List<FileScanTask> tasks = scans.plan(files);
    if (tasks.isEmpty()) {
      return new RewriteJob.Result(List.of(), List.of(), 0);
    }
    String source = scans.stage(tasks);
    scans
        .read(source, Map.of())
        .write()
        .format(StagedScans.FORMAT)
        .options(ThisSpark.stagedWrite(source))
        .option(
            SparkWriteOptions.DISTRIBUTION_MODE, table.sortOrder().isSorted() ? "range" : "hash")
        // A file open for each of a task's partitions can exhaust the heap. Sorting spills instead.
        .option(SparkWriteOptions.FANOUT_ENABLED, false)
        .options(taskSize())
        .mode("append")
        .save(source);
    Set<DataFile> copies = FileRewriteCoordinator.get().fetchNewFiles(table, source);
    try {
      long rows = verify(source, copies);
      return new RewriteJob.Result(
          tasks.stream().map(task -> task.file().location()).toList(),
          copies.stream().map(this::described).toList(),
          rows);
    } catch (RuntimeException e) {
      copies.forEach(file -> table.io().deleteFile(file.location()));
      throw e;
    }
  }

  /**
   * Iceberg aims a task at files of 128 MiB, whatever the table's target. Shuffled rows take about
   * twice the room of written ones.
   */
  private Map<String, String> taskSize() {
    Map<String, String> properties = table.properties();
    long target =
        PropertyUtil.propertyAsLong(properties, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, 0);
    return target <= RewriteJob.USUAL_FILE_BYTES
            || properties.containsKey(TableProperties.SPARK_WRITE_ADVISORY_PARTITION_SIZE_BYTES)
        ? Map.of()
        : Map.of(SparkWriteOptions.ADVISORY_PARTITION_SIZE, Long.toString(2 * target));
  }

  private String described(DataFile copy) {
    return ContentFileParser.toJson(
        DataFiles.builder(table.spec())
            .copy(NanBounds.dropped(copy, table.spec()))
            .withSortOrder(table.sortOrder())
            .build(),
        table.spec());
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
    Row before =
        digest(scans.read(source, Map.of(SparkReadOptions.VECTORIZATION_ENABLED, "false")));
    Row after =
        digest(
            tasks.isEmpty()
                ? scans.read(source, Map.of()).limit(0)
                : scans.read(scans.stage(tasks), Map.of()));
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
}
