package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.SameRows;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.spark.Rows;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("external")
class RollbackTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(id SMALLINT, at TIMESTAMP, tags ARRAY<STRING>) PARTITIONED BY (n INT) STORED AS PARQUET TBLPROPERTIES ('team' = 'billing')",
        "(id SMALLINT, at TIMESTAMP, tags ARRAY<STRING>) PARTITIONED BY (n INT) STORED AS ORC",
        "(id SMALLINT, at TIMESTAMP, tags ARRAY<STRING>) PARTITIONED BY (n INT) STORED AS TEXTFILE",
        "(id SMALLINT, at TIMESTAMP, tags ARRAY<STRING>, n INT) STORED AS AVRO",
        "(id SMALLINT, at TIMESTAMP, tags ARRAY<STRING>, n INT) USING parquet"
      })
  void insertsUpdatesAndDeletesAreKept(String definition) {
    Orders orders = Orders.named();
    orders.sql(
        "CREATE TABLE ${t} " + definition,
        "INSERT INTO ${t} SELECT id, TIMESTAMP '2024-01-01 10:00:00.5', array('x'), IF(id < 8, id DIV 2, NULL) FROM range(0, 10, 1, 1)");
    HiveTable before = orders.entry();
    Map<Path, String> files = Checksums.of(orders.folder());
    expect(orders.run(Action.MIGRATE, true), Phase.CONVERTED);
    orders.sql(
        "ALTER TABLE ${t} SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
        "DELETE FROM ${t} WHERE id IN (0, 2, 3)",
        "UPDATE ${t} SET tags = array('y', 'z') WHERE id = 9",
        "INSERT INTO ${t} SELECT 20, at, NULL, 7 FROM ${t} WHERE id = 1");
    Rows written = orders.sql("SELECT * FROM ${t}");

    expect(orders.run(Action.ROLLBACK), Phase.ROLLED_BACK);

    SameRows.assertSame("the Hive table", orders.sql("SELECT * FROM ${t}"), written);
    assertThat(written.values()).hasSize(8);
    HiveTable after = orders.entry();
    assertThat(
            List.of(
                after.iceberg(),
                after.managed(),
                after.layout().columns(),
                after.layout().serde(),
                after.partitionKeys()))
        .isEqualTo(
            List.of(
                false,
                true,
                before.layout().columns(),
                before.layout().serde(),
                before.partitionKeys()));
    assertThat(after.properties().get("team")).isEqualTo(before.properties().get("team"));
    files.keySet().removeIf(file -> file.toString().endsWith(".crc"));
    assertThat(
            Stream.of(orders.folder(), orders.home().resolve("superseded"))
                .flatMap(folder -> Checksums.of(folder).values().stream()))
        .as("the source files, in place or moved aside")
        .containsAll(files.values());
    expect(orders.status(), Phase.ROLLED_BACK);

    expect(orders.run(Action.MIGRATE, true), Phase.CONVERTED);
    SameRows.assertSame("the table, converted again", orders.sql("SELECT * FROM ${t}"), written);
  }

  @Test
  void toCutoverDiscardsLaterWritesAndListsThem() {
    Orders orders = Orders.create().converted();
    orders.sql(
        "INSERT INTO ${t} VALUES (50, 'ice', 'd1')",
        "ALTER TABLE ${t} RENAME COLUMN name TO title");

    TableStatus status =
        expect(
            orders.run(Action.ROLLBACK, new LifecycleOptions(null, false, true)),
            Phase.ROLLED_BACK);

    assertThat(status.findings()).extracting(Finding::code).containsExactly(Code.WRITES_DISCARDED);
    assertThat(status.findings().get(0).message()).contains("1 rows added");
    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
  }

  @Test
  void anAddedColumnAndAnotherPartitioningGoBackIntoHivesLayout() {
    Orders orders = Orders.create().converted();
    orders.sql(
        "ALTER TABLE ${t} ADD COLUMN note STRING",
        "ALTER TABLE ice.${t} REPLACE PARTITION FIELD dt WITH bucket(4, id)",
        "INSERT INTO ${t} VALUES (50, 'ice', 'd1', 'new'), (51, 'ice', 'a/b', NULL)");

    expect(orders.run(Action.ROLLBACK), Phase.ROLLED_BACK);

    assertThat(orders.rows())
        .containsExactlyInAnyOrder(
            "1|a|null|d1", "2|b|null|d1", "3|c|null|d2", "50|ice|new|d1", "51|ice|null|a/b");
  }

  @Test
  void aValueThatHiveCannotHoldRefusesTheRollback() {
    Orders orders = Orders.named();
    orders.sql("CREATE TABLE ${t} (id TINYINT) STORED AS PARQUET");
    orders.converted().sql("INSERT INTO ${t} VALUES (300)");

    expect(orders.run(Action.ROLLBACK), Phase.CONVERTED, Code.CANNOT_ROLL_BACK);
    assertThat(orders.rows()).containsExactly("300");
  }

  @Test
  void aCommitJustBeforeTheFlipRestartsTheRollback() {
    Orders orders = Orders.create().converted();
    AtomicInteger tries = new AtomicInteger();
    ProgressListener interfering =
        new ProgressListener() {
          @Override
          public void beforeCommit() {
            if (tries.incrementAndGet() == 1) {
              orders.sql("INSERT INTO ${t} VALUES (50, 'ice', 'd1')");
            }
          }
        };

    expect(
        orders
            .engine()
            .run(Request.of(orders.name(), Action.ROLLBACK, Options.DEFAULTS), interfering),
        Phase.ROLLED_BACK);

    assertThat(tries).hasValueGreaterThan(1);
    assertThat(orders.rows()).containsAll(FIRST_ROWS).contains("50|ice|d1").hasSize(4);
  }

  @Test
  void finalizeWaitsForOtherTablesAndThenHandsOverTheFiles() {
    Orders orders = Orders.create().converted();
    Map<Path, String> files = Checksums.of(orders.folder());
    orders.sql(
        "CREATE EXTERNAL TABLE ${t}_day (id BIGINT) STORED AS PARQUET LOCATION '${folder}/dt=d1'");
    expect(orders.run(Action.FINALIZE), Phase.CONVERTED, Code.FILES_SHARED);
    orders.sql("DROP TABLE ${t}_day");

    assertThat(expect(orders.run(Action.FINALIZE), Phase.FINALIZED).canRollBack()).isFalse();

    orders.sql(
        "CALL ice.system.remove_orphan_files(table => '${t}')",
        "CALL ice.system.expire_snapshots(table => '${t}')");
    assertThat(Checksums.of(orders.folder())).isEqualTo(files);
    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
    expect(orders.run(Action.ROLLBACK), Phase.FINALIZED, Code.CANNOT_ROLL_BACK);
  }

  @Test
  void verifyAfterFinalizeAndExpirySaysWhatItCanNoLongerCheck() {
    Orders orders = Orders.create().converted();
    orders.sql("DELETE FROM ${t} WHERE id = 1");
    expect(orders.run(Action.FINALIZE), Phase.FINALIZED);
    orders.sql(
        "CALL ice.system.expire_snapshots(table => '${t}', older_than => TIMESTAMP '2999-01-01 00:00:00')");

    assertThat(codes(expect(orders.run(Action.VERIFY), Phase.FINALIZED)))
        .contains(Code.CANNOT_VERIFY);
    assertThat(orders.rows()).containsExactly("2|b|d1", "3|c|d2");
  }
}
