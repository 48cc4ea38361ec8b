package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.SqlFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A live table's steps through the service, on the real engine. */
@Tag("external")
class LifeCycleTest {
  private static Database db;
  private static Service service;

  @BeforeAll
  static void serve() {
    db = Lake.database("life");
    service =
        Serving.start(
            "life",
            db.expand(
                """
        rules:
          - {tables: "${db}.followed", convert: snapshot, quietFor: 0}
          - {tables: "${db}.mirrored*", convert: in-place, mirror: true, quietFor: 0}
          - {tables: "${db}.automatic", convert: snapshot, cutover: auto, lateWrites: sync, quietFor: 0}
        """),
            Map.of("CALVE_SWEEP_EVERY", "1h", "CALVE_WATCH_EVENT_INTERVAL", "10s"),
            "--kafka",
            Lake.kafka().address());
    service.awaitFirstSweep();
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  private static void announce(String table) {
    Lake.kafka().publish("life.events", Serving.event("ADD_PARTITION", db.name(), table));
  }

  private static void awaitRows(String table, String... rows) {
    eventually()
        .ignoreException(SqlFailure.class)
        .untilAsserted(
            () ->
                assertThat(db.sql("SELECT * FROM ice.${db}." + table).lines())
                    .containsExactly(rows));
  }

  @Test
  void eventsKeepAMirrorCurrent() {
    Serving.table(db, "mirrored");
    // The service parses it on a class path of its own.
    db.sql("CREATE VIEW ${db}.on_mirrored AS SELECT id FROM ${db}.mirrored");
    announce("mirrored");
    awaitMirror("1|a");

    db.sql("INSERT INTO ice.${db}.mirrored VALUES (2, 'b')");
    announce("mirrored_hive");
    announce("mirrored");

    awaitMirror("1|a", "2|b");
    assertThat(db.sql("SHOW PARTITIONS ${db}.mirrored_hive").lines())
        .containsExactly("dt=a", "dt=b");
  }

  private static void awaitMirror(String... rows) {
    eventually()
        .ignoreException(SqlFailure.class)
        .untilAsserted(
            () ->
                assertThat(db.sql("SELECT * FROM ${db}.mirrored_hive").lines())
                    .containsExactly(rows));
  }

  @Test
  void eventsKeepASnapshotCurrent() {
    Serving.table(db, "followed");
    announce("followed");
    awaitRows("followed_iceberg", "1|a");

    db.sql("INSERT INTO ${db}.followed VALUES (2, 'b')");
    announce("followed");

    awaitRows("followed_iceberg", "1|a", "2|b");
    assertThat(
            Lake.engine().describe(TableName.parse(db.table("followed"))).orElseThrow().iceberg())
        .isFalse();
  }

  @Test
  void aQuietTableIsCutOverAndItsLateFilesAreTakenIn() throws IOException {
    String table = Serving.table(db, "automatic");
    announce("automatic");
    eventually()
        .until(
            () ->
                service.get("/api/v1/tables/" + table).path("phase").asText().equals("converted"));

    Path partition = db.folder().resolve("automatic/dt=a");
    Path first =
        Checksums.of(partition).keySet().stream()
            .filter(file -> file.getFileName().toString().startsWith("part-"))
            .findFirst()
            .orElseThrow();
    Files.move(Files.copy(first, partition.resolve(".late")), partition.resolve("late"));
    announce("automatic");

    awaitRows("automatic", "1|a", "1|a");

    // The rule goes on after a finalize.
    eventually()
        .until(() -> Lake.run(Action.FINALIZE, table, Options.DEFAULTS).phase() == Phase.FINALIZED);
    Files.move(Files.copy(first, partition.resolve(".fed")), partition.resolve("fed"));
    announce("automatic");

    awaitRows("automatic", "1|a", "1|a", "1|a");
  }

  @Test
  void everyStepCanBeAskedForOverRest() {
    String table = Serving.table(db, "asked");
    for (String step :
        List.of(
            "snapshot shadowing",
            "sync shadowing",
            "cutover converted",
            "verify converted",
            "rollback rolled-back",
            "migrate converted",
            "finalize finalized")) {
      String[] expected = step.split(" ", 2);
      assertThat(
              Calve.command()
                  .run(expected[0], table, "--server", service.url(), "--json")
                  .expect(0)
                  .table(table)
                  .phase()
                  .label())
          .as(step)
          .isEqualTo(expected[1]);
    }
    awaitRows("asked", "1|a");
  }
}
