package dev.calve.jobs.restore;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.RestoreJob;
import dev.calve.core.job.RestoreJob.Result;
import dev.calve.core.table.Partition;
import dev.calve.jobs.convert.Preparation;
import dev.calve.jobs.evolve.FrozenTable;
import dev.calve.jobs.evolve.OwnSession;
import dev.calve.jobs.evolve.StagedScans;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.source.PartitionPages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a {@link RestoreJob}. Rows come from Iceberg's own scan, so delete files are applied. */
public final class Restorer {

  private final JobContext job;
  private final RestoreJob request;
  private final SparkSession spark;
  private final Table table;
  private final ConversionContext conversion;

  private Restorer(JobContext job, RestoreJob request, SparkSession spark) {
    this.job = job;
    this.request = request;
    this.spark = spark;
    this.table = FrozenTable.open(job.environment(), request.metadata());
    this.conversion =
        Preparation.of(
            job, request.table(), request.options(), request.readByAthena(), table.schema());
  }

  public static Result run(JobContext job, RestoreJob request) {
    try (OwnSession session = OwnSession.of(job)) {
      Restorer restorer = new Restorer(job, request, session.spark());
      try (StagedScans scans = new StagedScans(session.spark(), restorer.table)) {
        List<FileScanTask> tasks = scans.plan(Set.copyOf(request.files()));
        return complete(restorer.restore(scans.read(scans.stage(tasks), Map.of())), request, tasks);
      }
    } catch (FileRejectedException rejection) {
      return refused(rejection.problem().cause());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Checks the files and their rows against Iceberg's manifests. Delete files leave only an upper
   * bound.
   */
  private static Result complete(Result result, RestoreJob request, List<FileScanTask> tasks) {
    long written = result.written().stream().mapToLong(RestoreJob.Written::rows).sum();
    long most = tasks.stream().mapToLong(task -> task.file().recordCount()).sum();
    long least =
        tasks.stream()
            .filter(task -> task.deletes().isEmpty())
            .mapToLong(task -> task.file().recordCount())
            .sum();
    if (result.findings().isEmpty()
        && (tasks.size() < request.files().size() || written < least || written > most)) {
      throw CalveException.failed(
          "Wrote %d rows from %d of %d files, whose manifests count %d rows."
              .formatted(written, tasks.size(), request.files().size(), most));
    }
    return result;
  }

  private Result restore(Dataset<Row> rows) throws IOException {
    job.step("writing the changed rows");
    PartitionWriter writer =
        new PartitionWriter(conversion, HiveWriters.of(spark, conversion), request.folder());
    List<Target> columns = conversion.target().row().children();
    // Only instants in the files make the zone of wall-clock values matter.
    spark
        .conf()
        .set(
            "spark.sql.session.timeZone",
            conversion.source().format().holdsInstants() ? conversion.zone().getId() : "UTC");
    List<PartitionWriter.Checked> checked =
        rows.select(
                keys().as("keys"),
                struct(columns.stream().map(Restorer::named).toArray(Column[]::new)),
                struct(
                    columns.stream()
                        .map(
                            column ->
                                named(column)
                                    .cast(
                                        writer.writers().schema().apply(column.name()).dataType()))
                        .toArray(Column[]::new)))
            .sortWithinPartitions("keys")
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitions(some -> writer.write(some).iterator())
            .collect();
    for (PartitionWriter.Checked file : checked) {
      if (file.fault() != null) {
        return refused(
            (file.written().values().isEmpty()
                    ? ""
                    : "in partition " + file.written().values() + ", ")
                + file.fault());
      }
    }
    // A task that Spark ran twice has left a second file, which is not among these.
    Map<List<String>, List<String>> spellings = spellings();
    return new Result(
        checked.stream()
            .map(PartitionWriter.Checked::written)
            .map(
                file ->
                    new RestoreJob.Written(
                        spellings.getOrDefault(file.values(), file.values()),
                        file.path(),
                        file.rows()))
            .toList(),
        List.of());
  }

  /** The catalog's spelling of each partition's values, such as 01 for the number 1. */
  private Map<List<String>, List<String>> spellings() {
    PartitionValues values = conversion.partitionValues();
    Map<List<String>, List<String>> spellings = new HashMap<>();
    for (String page : request.partitions()) {
      for (Partition partition : PartitionPages.read(conversion.storage(), page)) {
        if (values.invalid(partition.values()).isEmpty()) {
          spellings.putIfAbsent(values.texts(values.tuple(partition.values())), partition.values());
        }
      }
    }
    return spellings;
  }

  private Column keys() {
    List<Target> keys = conversion.target().partitionColumns();
    // Spark has no empty struct.
    return keys.isEmpty()
        ? struct(lit(0))
        : struct(keys.stream().map(Restorer::named).toArray(Column[]::new));
  }

  private static Column named(Target column) {
    return col("`" + column.name().replace("`", "``") + "`");
  }

  private static Result refused(String cause) {
    return new Result(
        List.of(),
        List.of(
            Finding.blocker(
                Code.CANNOT_ROLL_BACK,
                "What was written through Iceberg cannot go into the Hive table: " + cause + ".",
                "Correct those rows through Iceberg, or use rollback --to cutover, which discards all that was written since.")));
  }
}
