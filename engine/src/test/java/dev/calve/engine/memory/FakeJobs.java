package dev.calve.engine.memory;

import dev.calve.catalog.memory.Writes;
import dev.calve.core.CalveException;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.RestoreJob;
import dev.calve.core.job.RewriteJob;
import dev.calve.core.job.SparkJob;
import dev.calve.core.job.StatisticsJob;
import dev.calve.core.job.VerifyJob;
import dev.calve.core.request.Options;
import dev.calve.core.table.Column;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.exceptions.NotFoundException;

/** Does what the Spark jobs do, over {@link TextFile}s. A whole job counts as one write. */
record FakeJobs(FileTree files, Clock clock, Writes writes) implements SparkJobs {
  static final String SCRATCH = "file:/scratch";

  @Override
  public <R> R run(String name, SparkJob<R> job, Workload workload, ProgressListener listener) {
    AtomicReference<Object> result = new AtomicReference<>();
    writes.make("run " + job.getClass().getSimpleName(), () -> result.set(answer(job)));
    return job.resultType().cast(result.get());
  }

  private Object answer(SparkJob<?> job) {
    try {
      if (job instanceof ConvertJob convert) {
        return new FakeConversion(storage(), clock).convert(convert);
      } else if (job instanceof VerifyJob verify) {
        return new FakeConversion(storage(), clock).verify(verify);
      } else if (job instanceof RewriteJob rewrite) {
        return rewrite(rewrite);
      } else if (job instanceof StatisticsJob statistics) {
        String file = statistics.metadata() + "-" + UUID.randomUUID() + ".stats";
        files.write(file, new byte[1]);
        return new StatisticsJob.Result(file, 1, 1, List.of());
      }
      return restore((RestoreJob) job);
    } catch (NotFoundException gone) {
      throw CalveException.failed(gone.getMessage(), gone);
    }
  }

  private RewriteJob.Result rewrite(RewriteJob job) {
    IcebergFiles table = new IcebergFiles(files, job.metadata());
    List<FileScanTask> live = live(table, job.files());
    List<Map<String, String>> rows = table.rows(live);
    return new RewriteJob.Result(
        live.stream().map(task -> task.file().location()).toList(),
        table.write(rows).stream()
            .map(file -> ContentFileParser.toJson(file, table.metadata().spec()))
            .toList(),
        rows.size());
  }

  private RestoreJob.Result restore(RestoreJob job) {
    IcebergFiles table = new IcebergFiles(files, job.metadata());
    List<Column> keys = job.table().partitionKeys();
    Map<List<String>, List<Map<String, String>>> partitions = new LinkedHashMap<>();
    for (Map<String, String> row : table.rows(live(table, job.files()))) {
      List<String> values = keys.stream().map(key -> row.get(key.name())).toList();
      partitions.computeIfAbsent(values, absent -> new ArrayList<>()).add(row);
    }
    List<RestoreJob.Written> written = new ArrayList<>();
    partitions.forEach(
        (values, rows) -> {
          String folder = keys.isEmpty() ? "" : keys.get(0).name() + "=" + values.get(0) + "/";
          String path = folder + "part-" + UUID.randomUUID();
          files.write(
              job.folder() + "/" + path,
              TextFile.forHive(job.table().layout().columns(), rows).bytes());
          written.add(new RestoreJob.Written(values, path, rows.size()));
        });
    return new RestoreJob.Result(written, List.of());
  }

  private static List<FileScanTask> live(IcebergFiles table, List<String> locations) {
    return table.tasks().stream()
        .filter(task -> locations.contains(task.file().location()))
        .toList();
  }

  private InMemoryStorage storage() {
    return new InMemoryStorage(files);
  }

  @Override
  public String scratchFolder() {
    return SCRATCH + "/" + UUID.randomUUID();
  }

  @Override
  public void warmUp(Options options) {}

  @Override
  public boolean detached() {
    return false;
  }

  @Override
  public List<String> leftRunning() {
    return List.of();
  }

  @Override
  public <R> Optional<R> rejoin(String name, Class<R> resultType, ProgressListener listener) {
    return Optional.empty();
  }

  @Override
  public void close() {}
}
