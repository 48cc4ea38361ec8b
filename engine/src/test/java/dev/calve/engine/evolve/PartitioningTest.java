package dev.calve.engine.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.storage.LiveFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitioningTest {
  private static final long GIB = 1L << 30;
  private static final String REFINE =
      "refine: {column: ts, to: hour, whenPartitionsExceed: 10GiB}";

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theNewSpecIsTheWholeSpec(int formatVersion) {
    Sample sample = new Sample(spec -> spec.day("ts").identity("country"), formatVersion);
    sample.evolve("spec hour(ts), COUNTRY, bucket(4, id), truncate(2, name)");
    assertThat(sample.spec())
        .isEqualTo(
            formatVersion == 1
                ? "[country, hour(ts), bucket(4, id), truncate(2, name)]"
                : "[hour(ts), country, bucket(4, id), truncate(2, name)]");
    assertThat(
            sample
                .evolve("spec country, hour(ts), bucket(4, id), truncate(2, name)")
                .evolution()
                .hasWork())
        .isFalse();
    sample.evolve("spec day(ts)");
    assertThat(sample.spec()).isEqualTo("[day(ts)]");
    sample.evolve("spec ()");
    assertThat(sample.spec()).isEqualTo("[]");
  }

  @Test
  void aColumnMayHaveTheUsualNameOfAPartitionField() {
    Sample sample = new Sample(spec -> spec.identity("dt"));
    assertThat(sample.evolve("add ts_hour=int; spec hour(ts)").findings()).isEmpty();
    assertThat(sample.spec()).isEqualTo("[hour(ts)]");
  }

  @Test
  void aWriterThatOverwritesPartitionsBlocksUntilAccepted() {
    Sample sample = new Sample(spec -> spec.identity("dt"));
    sample.table.newReplacePartitions().addFile(sample.file(1, 1, 10, "a")).commit();

    assertThat(sample.evolve("spec hour(ts)").findings())
        .extracting(Finding::code)
        .containsExactly(Code.PARTITION_OVERWRITES);
    assertThat(sample.spec()).isEqualTo("[dt]");
    assertThat(sample.evolve("add a=int").findings()).isEmpty();
    assertThat(
            PartitionOverwrites.find(
                new LiveFiles(sample.ops.current(), sample.ops.io()),
                Instant.now().plus(Duration.ofDays(36))))
        .isEmpty();

    sample.enforce("partitionBy: [hour(ts)], accept: [PARTITION_OVERWRITES]");
    assertThat(sample.spec()).isEqualTo("[hour(ts)]");
  }

  @ParameterizedTest
  @CsvSource({"11, 20, BLOCKED", "1, 12, BLOCKED", "2, 10, ICEBERG", "1, 10, ICEBERG"})
  void aStaticOverwriteBlocksButAnEditOfRowsDoesNot(int fromId, int toId, Phase phase) {
    Sample sample = new Sample(spec -> spec.identity("dt"));
    DataFile old = sample.append(1, "a");
    sample.table.newOverwrite().deleteFile(old).addFile(sample.file(1, fromId, toId, "a")).commit();
    assertThat(sample.evolve("spec hour(ts)").phase()).isEqualTo(phase);
  }

  @Test
  void largeDaysTurnHourlyAndStaySo() {
    Sample sample = new Sample(spec -> spec.day("ts"));
    IntStream.range(0, 20).forEach(day -> sample.append(day < 13 ? GIB : 14 * GIB, 19_000 + day));
    sample.append(1, 99_000);
    String rule = "partitionBy: [day(ts)], " + REFINE;

    assertThat(sample.enforce(rule).summary())
        .isEqualTo(
            "Evolved: partition by hour(ts) instead of day(ts). Rule 1 (db.t): the last 7 days hold a median of 14 GiB a day, above 10 GiB.");
    assertThat(sample.ops.current().properties().get(LastEvolution.PROPERTY))
        .contains("14 GiB a day");
    assertThat(sample.enforce(rule).evolution().hasWork()).isFalse();

    sample.evolve("spec day(ts)");
    assertThat(sample.enforce(REFINE).summary()).contains("someone undid that");
    assertThat(sample.spec()).isEqualTo("[day(ts)]");
  }

  @Test
  void aTableWithoutTheColumnIsLeftAlone() {
    TableStatus status =
        new Sample(spec -> spec.day("ts")).enforce(REFINE.replace("column: ts", "column: at"));
    assertThat(status.findings()).isEmpty();
    assertThat(status.summary()).contains("has no column at");
  }

  @Test
  void oneLargeDayIsNoReason() {
    Sample sample = new Sample(spec -> spec.day("ts"));
    IntStream.range(0, 7).forEach(day -> sample.append(day == 6 ? 500 * GIB : GIB, 19_000 + day));
    assertThat(sample.enforce(REFINE).summary())
        .contains("median of 1 GiB a day, not above 10 GiB");
  }

  @Test
  void aMonthBecomesDaysBeforeItBecomesHours() {
    Sample sample = new Sample(spec -> spec.month("ts"));
    sample.append(12 * GIB, 640);
    sample.enforce(REFINE);
    assertThat(sample.enforce(REFINE).evolution().hasWork()).isFalse();
    assertThat(sample.spec()).isEqualTo("[day(ts)]");
  }

  @Test
  void noGrainIsChosenThatWouldMakeTinyFiles() {
    Sample sample = new Sample(spec -> spec.day("ts"));
    sample.append(48 << 20, 19_000);
    assertThat(sample.enforce(REFINE.replace("10GiB", "1MiB")).summary())
        .contains("each hour would hold 2 MiB, below the minPartitionSize of 32 MiB");
    assertThat(sample.spec()).isEqualTo("[day(ts)]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2024-03-01 | [hour(ts), country]",
        "20240301 | [hour(ts), country]",
        "2024-03 | [day(ts), country]",
        "2024030105 | [dt, country]",
        "north | [dt, country]"
      })
  void aHiveKeyIsReadAsADayOrAMonth(String dt, String spec) {
    Sample sample = new Sample(builder -> builder.identity("dt").identity("country"));
    sample.append(14 * GIB, dt, "de");
    sample.enforce(REFINE);
    assertThat(sample.spec()).isEqualTo(spec);
  }

  @Test
  void yearAndMonthKeysGoTogether() {
    Sample sample = new Sample(spec -> spec.identity("year").identity("month"));
    sample.append(14 * GIB, 2024, "03");
    sample.enforce(REFINE);
    assertThat(sample.spec()).isEqualTo("[day(ts)]");
  }

  @Test
  void oldFilesAreBatchedNewestFirstWithinTheLimits() {
    Sample sample = new Sample(spec -> spec.identity("dt"));
    List.of("02", "03", "01", "02", "01", "01", "01")
        .forEach(day -> sample.append(10, "2024-03-" + day));
    sample.evolve("spec hour(ts)");
    sample.append(10, 5);
    TableMetadata table = sample.ops.refresh();
    List<DataFile> old = RewriteBatches.underOldSpecs(new LiveFiles(table, sample.ops.io()));

    for (RewriteBatches.Limits limits :
        List.of(new RewriteBatches.Limits(2, 1000), new RewriteBatches.Limits(1000, 25))) {
      assertThat(RewriteBatches.batches(table, old, limits))
          .map(
              batch ->
                  batch.stream()
                      .map(f -> f.partition().get(0, String.class).substring(8))
                      .collect(Collectors.joining(" ")))
          .containsExactly("03", "02 02", "01 01", "01 01");
    }
  }
}
