package dev.calve.e2e.upgrade;

import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.status.Advice;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.SqlTable;
import dev.calve.e2e.harness.Thrift;
import dev.calve.e2e.harness.Twins;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A table that release 0.1.0 left in any state opens whole, and can be carried to its end. The
 * README beside the archive says what each table went through.
 */
class ReleasedRecordsTest {
  private static final List<String> FIRST = List.of("1|a|d1", "2|b|d1", "3|c|d2", "4|d|d3");
  private static final List<String> GROWN =
      List.of("1|a|d1", "2|b|d1", "3|c|d2", "4|d|d3", "5|e|d4");
  private static final List<String> CHANGED = List.of("2|b|d1", "4|d|d3", "5|e|d4");
  private static final String FILL =
      "INSERT INTO ${t} VALUES (2, 'b', 'd1'), (4, 'd', 'd3'), (5, 'e', 'd4')";

  private static Release release;

  @BeforeAll
  static void load() throws IOException {
    release = Release.load("/release-0.1.0/records.tar.gz");
  }

  /** The table, once its status has been found to say all that the release's said. */
  private static SqlTable open(String name, Phase phase) throws IOException {
    SqlTable table = release.warehouse().table(name);
    TableStatus then = release.status(name);
    TableStatus now = table.status();
    assertThat(now.phase()).as("%s", now).isEqualTo(phase).isEqualTo(then.phase());
    assertThat(now)
        .usingRecursiveComparison()
        .comparingOnlyFields(
            "format",
            "canRollBack",
            "owner",
            "sequence",
            "updatedAt",
            "plan",
            "evidence",
            "history")
        .isEqualTo(then);
    assertThat(now.findings())
        .filteredOn(
            finding ->
                finding.code() != Code.ROLLBACK_UNSETTLED
                    && finding.code() != Code.ROLLBACK_UNFINISHED)
        .extracting(Finding::code)
        .hasSameElementsAs(codes(Advice.withoutOutdated(then)));
    return table;
  }

  @ParameterizedTest
  @CsvSource({
    "blocked, BLOCKED",
    "failed, FAILED",
    "converting, CONVERTING",
    "swapped, CONVERTING",
    "rolled_back_unchanged, ROLLED_BACK"
  })
  void migrateFinishesAConversion(String name, Phase phase) throws IOException {
    SqlTable table = open(name, phase);
    assertThat(codes(table.status())).doesNotContain(Code.ROLLBACK_UNSETTLED);

    assertThat(table.migrate().rows()).isEqualTo(FIRST);
    expect(table.status(), Phase.CONVERTED);
  }

  @Test
  void aSnapshotCatchesUpAndIsCutOver() throws IOException {
    SqlTable table = open("snapshot", Phase.SHADOWING);

    assertThat(expect(table.run(Action.SYNC), Phase.SHADOWING).summary())
        .contains("1 file added and 0 removed");
    assertThat(table.sql("SELECT * FROM ${t}_iceberg").lines()).isEqualTo(GROWN);

    expect(table.run(Action.CUTOVER), Phase.CONVERTED);
    assertThat(table.rows()).isEqualTo(GROWN);
  }

  @Test
  void aConvertedTableIsVerifiedAndFinalized() throws IOException {
    SqlTable table = open("converted", Phase.CONVERTED);

    expect(table.run(Action.VERIFY), Phase.CONVERTED);
    expect(table.run(Action.FINALIZE), Phase.FINALIZED);

    assertThat(table.rows()).isEqualTo(FIRST);
  }

  @Test
  void lateFilesAreNotTakenInTwiceAndSurviveARollback() throws IOException {
    SqlTable table = open("synced", Phase.CONVERTED);

    assertThat(expect(table.run(Action.SYNC), Phase.CONVERTED).summary()).contains("nothing to do");

    assertThat(table.rollBack().rows()).isEqualTo(GROWN);
  }

  @Test
  void icebergsWritesAndAnEvolutionSurviveARollback() throws IOException {
    SqlTable table = open("evolved", Phase.CONVERTED).rollBack();

    assertThat(table.sql("SELECT id, title, note, dt FROM ${t}").lines())
        .containsExactly("2|b|null|d1", "4|d|null|d3", "5|e|new|d4");
  }

  @ParameterizedTest
  @CsvSource({"rollback_begun, CONVERTED", "reverted, BLOCKED", "dropped, BLOCKED"})
  void aRollbackEndsLikeTheTwin(String name, Phase phase) throws IOException {
    assertLikeItsTwin(open(name, phase).rollBack());
  }

  @Test
  void aTableThatWasConvertedFromARollbackFolderReturnsThereAndIsThenSettled() throws IOException {
    SqlTable table = open("converted_again", Phase.CONVERTED);

    assertThat(codes(expect(table.run(Action.ROLLBACK), Phase.ROLLED_BACK)))
        .contains(Code.ROLLBACK_UNSETTLED);

    assertLikeItsTwin(table.rollBack());
  }

  @ParameterizedTest
  @ValueSource(strings = {"rolled_back", "restored"})
  void partitionsInARollbackFolderAreNamedAndSettled(String name) throws IOException {
    assertLikeItsTwin(settled(name));
  }

  @ParameterizedTest
  @CsvSource({"rolled_back_flat, STORED AS PARQUET", "rolled_back_data_source, USING parquet"})
  void aWholeTableInARollbackFolderIsNamedAndSettled(String name, String format)
      throws IOException {
    String create = "CREATE TABLE ${t} (id INT, name STRING, dt STRING) " + format;
    Twins twins = Twins.of(settled(name));
    twins.twin().sql(create, FILL);

    twins.assertAlike();
    twins.assertAlikeAfter("DROP TABLE ${t}", create);
  }

  private static SqlTable settled(String name) throws IOException {
    SqlTable table = open(name, Phase.ROLLED_BACK);
    assertThat(codes(table.status())).contains(Code.ROLLBACK_UNSETTLED);

    table.rollBack();

    assertThat(codes(expect(table.status(), Phase.ROLLED_BACK)))
        .doesNotContain(Code.ROLLBACK_UNSETTLED);
    return table;
  }

  private static void assertLikeItsTwin(SqlTable table) {
    Twins twins = Twins.of(table);
    twins
        .twin()
        .sql(
            "CREATE EXTERNAL TABLE ${t} (id INT, name STRING) PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${folder}'",
            FILL);
    assertThat(table.rows()).isEqualTo(CHANGED);
    twins.assertAlike();
    twins.assertAlikeAfter("ALTER TABLE ${t} DROP PARTITION (dt = 'd1')", "MSCK REPAIR TABLE ${t}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"finalize_begun", "finalized"})
  void aFinalizeEndsWithoutPartitionRowsAndWithoutAWayBack(String name) throws IOException {
    SqlTable table = open(name, Phase.FINALIZED);

    expect(table.run(Action.FINALIZE), Phase.FINALIZED);

    List<String> partitions =
        Thrift.call(client -> client.get_partition_names("released", name, (short) -1));
    assertThat(partitions).isEmpty();
    expect(table.run(Action.ROLLBACK), Phase.FINALIZED, Code.CANNOT_ROLL_BACK);
    assertThat(table.rows()).isEqualTo(FIRST);
  }

  @Test
  void lostMetadataIsBuiltAgain() throws IOException {
    SqlTable table = open("metadata_lost", Phase.CONVERTED);

    expect(table.run(Action.SYNC), Phase.CONVERTED);

    assertThat(table.rows()).isEqualTo(FIRST);
  }
}
