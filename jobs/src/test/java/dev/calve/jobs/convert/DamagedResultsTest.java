package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.job.VerifyJob;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Evidence;
import dev.calve.jobs.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A result that is wrong never gets past verification, so nothing is cut over to it. */
class DamagedResultsTest {
  private static final int PARTITIONS = 6;
  private static Warehouse table;

  @BeforeAll
  static void write(@TempDir Path folder) {
    table = new Warehouse(folder, "parquet", "id:bigint,a:string,b:string", "p:int");
    Warehouse.SPARK
        .sql(
            "SELECT id, IF(id < 12, NULL, concat('a', id)) AS a, concat('b', id) AS b, CAST(id % 6 AS INT) AS p FROM range(0, 60, 1, 1)")
        .write()
        .partitionBy("p")
        .parquet(folder.resolve("t").toString());
    IntStream.range(0, PARTITIONS).forEach(p -> table.partition("p=" + p, Integer.toString(p)));
  }

  @Test
  void anUndamagedResultPassesWithEveryRowCompared() {
    Evidence evidence =
        table.convert(Warehouse.options(false, VerifyLevel.FULL), Safeguards.ALL).evidence();

    assertThat(
            List.of(
                evidence.files(),
                evidence.rows(),
                evidence.filesCompared(),
                evidence.rowsCompared()))
        .containsExactly(6L, 60L, 6L, 60L);
    assertThat(evidence.filteredReads()).isPositive();
  }

  @ParameterizedTest
  @EnumSource(names = {"LEFT_OUT", "WRONG_PARTITION", "TWICE", "WRONG_ROW_COUNT"})
  void evenASampleAccountsForEveryFile(Damage damage) {
    ConvertJob.Result result =
        table.convert(Warehouse.options(true, VerifyLevel.SAMPLE), damage.on(4));

    assertThat(result.staged()).isNull();
    assertThat(result.findings())
        .anyMatch(
            finding ->
                finding.blocks()
                    && finding.code() == Code.VERIFICATION_FAILED
                    && finding.message().contains("p=4"));
  }

  static Stream<Arguments> damages() {
    Random random = new Random(7919);
    return Arrays.stream(Damage.values())
        .flatMap(
            damage ->
                random.ints(2, 0, PARTITIONS).mapToObj(victim -> Arguments.of(damage, victim)));
  }

  @ParameterizedTest
  @MethodSource("damages")
  void fullCatchesDamageToARandomFile(Damage damage, int victim) {

    ConvertJob.Result result =
        table.convert(Warehouse.options(false, VerifyLevel.FULL), damage.on(victim));

    assertThat(result.staged()).as("%s of p=%d", damage, victim).isNull();
    assertThat(Warehouse.blockers(result.findings()))
        .containsAnyOf(Code.VERIFICATION_FAILED, Code.READS_DIFFERENTLY);
  }

  @Test
  void verifyingAgainCatchesSwappedColumns() throws IOException {
    Options options = Warehouse.options(false, VerifyLevel.SAMPLE);
    StagedMetadata staged = table.convert(options, Safeguards.ALL).staged();
    VerifyJob again = new VerifyJob(table.table(), options, false, staged, PARTITIONS);
    assertThat(Reverifier.run(Warehouse.job(), again).findings()).isEmpty();

    Path metadata = Path.of(staged.metadata().substring("file:".length()));
    Files.writeString(
        metadata,
        Files.readString(metadata)
            .replace("\\\"a\\\"", "\\\"x\\\"")
            .replace("\\\"b\\\"", "\\\"a\\\"")
            .replace("\\\"x\\\"", "\\\"b\\\""));

    assertThat(Warehouse.blockers(Reverifier.run(Warehouse.job(), again).findings()))
        .containsExactly(Code.VERIFICATION_FAILED);
  }
}
