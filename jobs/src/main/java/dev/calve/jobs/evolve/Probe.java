package dev.calve.jobs.evolve;

import dev.calve.core.job.ProbeJob;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.storage.LiveFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.orc.GenericOrcReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.orc.ORC;

/** Reads the footers of ORC files, since nothing else tells how a new schema would meet them. */
public final class Probe {
  private static final int FILES_PER_TASK = 200;

  private Probe() {}

  public static ProbeJob.Result run(JobContext context, ProbeJob job) {
    WorkerEnvironment environment = context.environment();
    Table table = FrozenTable.open(environment, job.metadata());
    List<String> files = new ArrayList<>();
    LiveFiles.of(table)
        .plan(
            task -> {
              if (task.file().format() == FileFormat.ORC) {
                files.add(task.file().location());
              }
            });
    Schema schema = SchemaParser.fromJson(job.schema());
    String mapping = table.properties().getOrDefault(TableProperties.DEFAULT_NAME_MAPPING, "[]");
    return new ProbeJob.Result(
        context
            .spark()
            .parallelize(files, context.partsFor(files.size(), 1, FILES_PER_TASK))
            .filter(
                file ->
                    !readable(
                        environment.storage().io().newInputFile(file),
                        schema,
                        NameMappingParser.fromJson(mapping)))
            .collect());
  }

  private static boolean readable(InputFile file, Schema schema, NameMapping mapping)
      throws IOException {
    List<String> projected = new ArrayList<>();
    try (CloseableIterable<?> rows =
        ORC.read(file)
            .project(schema)
            .withNameMapping(mapping)
            .createReaderFunc(
                stored -> {
                  projected.addAll(stored.getFieldNames());
                  return GenericOrcReader.buildReader(schema, stored);
                })
            .build()) {
      rows.iterator().close();
      return inPlace(projected);
    } catch (IllegalArgumentException mismatch) {
      // Iceberg reads tinyint and smallint as an int, but not as a long.
      return false;
    }
  }

  /** ORC reads a file with Hive's placeholder names by position, whatever the mapping says. */
  private static boolean inPlace(List<String> names) {
    return IntStream.range(0, names.size())
        .allMatch(i -> !names.get(i).matches("_col\\d+") || names.get(i).equals("_col" + i));
  }
}
