package dev.calve.jobs.evolve;

import dev.calve.jobs.version.ThisSpark;
import dev.calve.storage.LiveFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.FileRewriteCoordinator;
import org.apache.iceberg.spark.ScanTaskSetManager;
import org.apache.iceberg.spark.SparkTableCache;
import org.apache.iceberg.spark.source.IcebergSource;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Reads chosen files of an Iceberg table, with their delete files applied, as Iceberg's own
 * compaction does.
 */
public final class StagedScans implements AutoCloseable {
  /** The short name would be ambiguous on a cluster that has an Iceberg of its own. */
  static final String FORMAT = IcebergSource.class.getName();

  private final SparkSession spark;
  private final Table table;
  private final List<String> staged = new ArrayList<>();

  public StagedScans(SparkSession spark, Table table) {
    this.spark = spark;
    this.table = table;
  }

  /** The tasks of those of these data files that are live. */
  public List<FileScanTask> plan(Set<String> files) {
    List<FileScanTask> tasks = new ArrayList<>();
    LiveFiles.of(table)
        .plan(
            task -> {
              if (files.contains(task.file().location())) {
                tasks.add(task);
              }
            });
    return tasks;
  }

  /** Returns the name under which Spark finds the tasks. */
  public String stage(List<FileScanTask> tasks) {
    String id = UUID.randomUUID().toString();
    staged.add(id);
    SparkTableCache.get().add(id, table);
    ScanTaskSetManager.get().stageTasks(table, id, tasks);
    return id;
  }

  public Dataset<Row> read(String id, Map<String, String> options) {
    return spark.read().format(FORMAT).options(options).options(ThisSpark.stagedRead(id)).load(id);
  }

  @Override
  public void close() {
    for (String id : staged) {
      SparkTableCache.get().remove(id);
      ScanTaskSetManager.get().removeTasks(table, id);
      FileRewriteCoordinator.get().clearRewrite(table, id);
    }
  }
}
