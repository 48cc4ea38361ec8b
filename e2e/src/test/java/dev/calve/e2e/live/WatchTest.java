package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.status.Phase;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Folders;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What gets past the fence is noticed, and mended. */
@Tag("external")
class WatchTest {
  private final Orders orders = Orders.create();

  @Test
  void lateAppendsAndOverwritesAreTakenInBesideIcebergsOwnWrites() throws IOException {
    Path overwritten = orders.land("d2", 4);
    orders.converted().sql("INSERT INTO ${t} VALUES (50, 'ice', 'd1')");
    Orders.put(Orders.template(9), orders.home().resolve("iceberg/data/dt=d1/uncommitted.parquet"));
    expect(orders.status(), Phase.CONVERTED);

    orders.land("d1", 5);
    orders.land("unregistered", 6);
    Files.delete(overwritten);
    orders.land("d2", 7);
    expect(orders.status(), Phase.CONVERTED, Code.LATE_FILES);
    expect(orders.run(Action.FINALIZE), Phase.CONVERTED, Code.LATE_FILES);

    expect(orders.run(Action.SYNC), Phase.CONVERTED);
    assertThat(orders.rows())
        .containsExactlyInAnyOrder(
            "1|a|d1", "2|b|d1", "3|c|d2", "5|e|d1", "6|f|unregistered", "7|g|d2", "50|ice|d1");
    assertThat(orders.run(Action.SYNC).summary()).contains("nothing to do");
    expect(orders.run(Action.VERIFY), Phase.CONVERTED);
  }

  @Test
  void aLateOverwriteOfRowsThatIcebergMovedIsRefused() throws IOException {
    Path overwritten = orders.land("d2", 4);
    orders.converted().sql("UPDATE ${t} SET name = 'changed' WHERE id = 4");
    Files.delete(overwritten);
    orders.land("d2", 4);

    expect(orders.run(Action.SYNC), Phase.CONVERTED, Code.LATE_OVERWRITE, Code.LATE_FILES);
    assertThat(orders.sql("SELECT name FROM ${t} WHERE id = 4").lines()).containsExactly("changed");
  }

  @Test
  void vanishedFilesAreForgottenOnlyOnRequest() throws IOException {
    Path lost = orders.land("d2", 4);
    orders.converted().sql("INSERT INTO ${t} VALUES (50, 'ice', 'd9')");
    Files.delete(lost);
    Folders.delete(orders.home().resolve("iceberg/data/dt=d9"));

    expect(
        orders.run(Action.VERIFY), Phase.CONVERTED, Code.MISSING_FILES, Code.VERIFICATION_FAILED);
    assertThat(
            expect(orders.run(Action.SYNC), Phase.CONVERTED, Code.MISSING_FILES)
                .findings()
                .get(0)
                .message())
        .contains("2 files");
    expect(orders.run(Action.SYNC, new LifecycleOptions(null, true, false)), Phase.CONVERTED);
    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
  }

  @Test
  void anInsertThatFollowedTheEntryIntoIcebergsFolderIsTakenInAndSurvivesARollback() {
    Orders flat = Orders.named();
    flat.sql(
        "CREATE TABLE ${t} (id BIGINT, name STRING) STORED AS PARQUET",
        "INSERT INTO ${t} VALUES (1, 'a')");
    Orders.put(Orders.template(2), flat.converted().home().resolve("iceberg/part-00000"));

    expect(flat.status(), Phase.CONVERTED, Code.LATE_FILES);
    expect(flat.run(Action.SYNC), Phase.CONVERTED);
    assertThat(flat.rows()).containsExactly("1|a", "2|b");
    expect(flat.run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(flat.rows()).containsExactly("1|a", "2|b");
  }

  @Test
  void loweredGuardsAreRaisedAgain() {
    orders
        .converted()
        .sql(
            "ALTER TABLE ${t} SET TBLPROPERTIES ('gc.enabled' = 'true', 'engine.hive.enabled' = 'false')");

    expect(orders.status(), Phase.CONVERTED, Code.GC_ENABLED, Code.FENCE_REMOVED);
    expect(orders.run(Action.SYNC), Phase.CONVERTED);
    assertThat(orders.entry().properties()).containsKey("storage_handler");
  }

  @Test
  void aStaticOverwriteOfTheWholeTableIsReportedAndTheCutOverIsTagged() {
    orders.converted().sql("INSERT OVERWRITE ${t} VALUES (9, 'i', 'd2')");

    assertThat(orders.status().findings())
        .extracting(Finding::code)
        .contains(Code.MOST_DATA_REMOVED);
    assertThat(orders.sql("SELECT * FROM ice.${t} VERSION AS OF 'calve-cutover'").lines())
        .isEqualTo(FIRST_ROWS);
  }

  @Test
  void aStaleAlterIsNotConvertedOverButUndone() {
    try (Storage storage = Storages.open(Map.of(), Map.of());
        Catalog catalog = Catalogs.open(Lake.metastore().uri(), Map.of(), Map.of(), storage)) {
      Entry stale = catalog.find(orders.name()).orElseThrow();
      orders.converted().sql("INSERT INTO ${t} VALUES (50, 'ice', 'd1')");
      catalog.rollBack(catalog.find(orders.name()).orElseThrow(), stale, stale.table());
    }

    expect(orders.status(), Phase.BLOCKED, Code.REVERTED_TO_HIVE);
    expect(orders.run(Action.MIGRATE), Phase.BLOCKED, Code.REVERTED_TO_HIVE);
    expect(orders.run(Action.SYNC), Phase.CONVERTED);
    assertThat(orders.rows()).contains("50|ice|d1").hasSize(4);
  }

  @Test
  void aDroppedEntryRollsBackWithItsPartitionsAndItsLaterWrites() {
    orders.converted().sql("INSERT INTO ${t} VALUES (50, 'ice', 'd1')", "DROP TABLE ice.${t}");

    expect(orders.status(), Phase.BLOCKED, Code.ENTRY_DROPPED);
    expect(orders.run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(orders.rows()).containsAll(FIRST_ROWS).contains("50|ice|d1").hasSize(4);
  }

  @Test
  void aDroppedManagedTableComesBackManaged() {
    Orders managed = Orders.named();
    managed.sql(
        "CREATE TABLE ${t} (id BIGINT) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "INSERT INTO ${t} VALUES (1, 'd1')");
    managed.converted().sql("DROP TABLE ice.${t}");

    expect(managed.run(Action.ROLLBACK), Phase.ROLLED_BACK);

    assertThat(managed.entry().managed()).isTrue();
    assertThat(managed.rows()).containsExactly("1|d1");
  }

  @Test
  void lostMetadataIsBuiltAgainFromTheRecord() {
    Folders.delete(orders.converted().home().resolve("iceberg"));

    expect(orders.status(), Phase.CONVERTED, Code.METADATA_LOST);
    expect(orders.run(Action.SYNC), Phase.CONVERTED);
    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
  }

  /** What Spark's {@code saveAsTable} does in overwrite mode. */
  @Test
  void aTableThatIsDroppedAndCreatedAgainIsNeitherConvertedNorReplacedUnasked() {
    Orders managed = Orders.named();
    String create = "CREATE TABLE ${t} USING parquet AS SELECT %d AS id";
    managed.sql(create.formatted(1));
    managed.converted().sql("INSERT INTO ${t} VALUES (2)", "DROP TABLE ice.${t}");
    Folders.delete(managed.folder());
    managed.sql(create.formatted(3));

    for (Action action : List.of(Action.MIGRATE, Action.SYNC, Action.ROLLBACK)) {
      expect(managed.run(action), Phase.BLOCKED, Code.REVERTED_TO_HIVE);
    }
    assertThat(managed.rows()).containsExactly("3");
    expect(managed.run(Action.MIGRATE, false, Code.REVERTED_TO_HIVE), Phase.CONVERTED);
    assertThat(managed.rows()).containsExactly("3");
  }

  @ParameterizedTest
  @CsvSource({"SYNC, CONVERTED", "ROLLBACK, ROLLED_BACK"})
  void anEntryDroppedWithItsIcebergFolderComesBackFromTheRecord(Action action, Phase phase) {
    orders.converted().sql("DROP TABLE ice.${t}");
    Folders.delete(orders.home().resolve("iceberg"));

    expect(orders.run(action), phase);

    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
  }

  @Test
  void aRenamedTableGetsNoSecondEntryUnderItsOldName() {
    orders.converted().sql("ALTER TABLE ice.${t} RENAME TO ${t}_new");

    expect(orders.run(Action.SYNC), Phase.BLOCKED, Code.RENAMED);

    assertThat(orders.engine().describe(orders.name())).isEmpty();
    assertThat(orders.sql("SELECT * FROM ${t}_new").lines()).isEqualTo(FIRST_ROWS);
  }
}
