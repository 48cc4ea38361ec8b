package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.Warehouse;
import dev.calve.jobs.evolve.FrozenTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.iceberg.CombinedScanTask;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small files are read many to a task, unless the table says otherwise. */
class ReadTuningTest {
  private static final long LEAST_SPLIT = 16 << 20;

  @ParameterizedTest
  @CsvSource({", 2", "8388608, 32"})
  void smallFilesShareTasks(String ownCost, int expected, @TempDir Path folder) throws IOException {
    Warehouse source = new Warehouse(folder, "parquet", "id:bigint", "");
    if (ownCost != null) {
      source.property(TableProperties.SPLIT_OPEN_FILE_COST, ownCost);
    }
    Path files = source.partition("");
    Warehouse.SPARK.range(0, 3, 1, 1).write().parquet(files.toString());
    try (Stream<Path> written = Files.list(files)) {
      Path first =
          written.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
      for (int copy = 1; copy < 64; copy++) {
        Files.copy(first, files.resolve("copy-" + copy));
      }
    }

    ConvertJob.Result result =
        source.convert(
            Warehouse.ENVIRONMENT,
            "file:" + folder.resolve("own"),
            Warehouse.options(false, VerifyLevel.SAMPLE),
            Safeguards.ALL);

    try (CloseableIterable<CombinedScanTask> tasks =
        FrozenTable.open(Warehouse.ENVIRONMENT, result.staged().metadata())
            .newScan()
            .option(TableProperties.SPLIT_SIZE, Long.toString(LEAST_SPLIT))
            .planTasks()) {
      assertThat(tasks).hasSize(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "9, 9000", "1000, 4194304000"})
  void fewOrLargeFilesKeepIcebergsDefault(long files, long bytes) {
    assertThat(ReadTuning.properties(files, bytes)).isEmpty();
  }
}
