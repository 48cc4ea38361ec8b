package dev.calve.e2e.conversion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Options;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Statuses;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.spark.Session;
import java.nio.file.Path;
import java.util.SortedMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each mistake gets one clear message and the right exit status, and changes nothing. */
@Tag("external")
class BadInputTest {
  private static Database database;

  @BeforeAll
  static void makeTables() {
    database = Lake.database("bad_input");
    try (Session hive = Lake.spark().hiveSession()) {
      hive.sql(database.expand("CREATE VIEW ${db}.a_view AS SELECT 1 AS id"));
    }
    database.sql("CREATE TABLE ${db}.native USING iceberg AS SELECT 1 AS id");
  }

  @Test
  void unknownTable() {
    assertOneMessage(
        Calve.onLake().run("migrate", database.table("nowhere")).expect(1),
        database.table("nowhere"));
  }

  @Test
  void unreachableCatalog() {
    String address = "127.0.0.1:" + Ports.free();
    Calve calve = Calve.command().with("CALVE_CATALOG", "thrift://" + address);

    assertOneMessage(calve.run("migrate", "sales.orders").expect(1), address);
    assertOneMessage(calve.run("serve", "--port", String.valueOf(Ports.free())).expect(1), address);
    assertThat(calve.run("migrate", "sales.orders", "--verbose").expect(1).err()).contains("\tat ");
  }

  @Test
  void unreachableBroker() {
    String address = "127.0.0.1:" + Ports.free();

    assertOneMessage(
        Calve.onLake()
            .run(
                "serve",
                "--port",
                String.valueOf(Ports.free()),
                "--kafka",
                address,
                "--conf",
                "calve.kafka.client.default.api.timeout.ms=1000",
                "--conf",
                "calve.kafka.client.request.timeout.ms=1000")
            .expect(1),
        address);
  }

  @Test
  void policyWithAnUnknownKey() {
    Path policy =
        Folders.write(
            Lake.folder("policy").resolve("policy.yaml"),
            """
        rules:
          - tables: sales.*
            convert: in-place
            quiteFor: 5m
        """);

    Calve.Result result =
        Calve.onLake()
            .run("serve", "--port", String.valueOf(Ports.free()), "--policy", policy.toString());

    assertOneMessage(result.expect(2), "4", "quiteFor", "quietFor");
  }

  @Test
  void aFileWhereTheIcebergFolderBelongsFailsTheTable() {
    String table = database.table("obstructed");
    database.sql("CREATE TABLE ${db}.obstructed STORED AS PARQUET AS SELECT 1 AS id");
    Folders.write(database.folder().resolve("obstructed-calve/" + table + "/iceberg"), "");

    Calve.onLake().run("migrate", table).expect(1);

    Statuses.expect(
        Lake.engine().status(TableName.parse(table), Options.DEFAULTS), Phase.FAILED, Code.FAILED);
    assertThat(database.sql("SELECT * FROM " + table).lines()).containsExactly("1");
  }

  @Test
  void viewIsBlocked() {
    SortedMap<Path, String> files = Checksums.of(database.folder());

    Calve.Result result = Calve.onLake().run("migrate", database.table("a_view")).expect(3);

    assertThat(result.out() + result.err()).contains("VIEW").doesNotContain("\tat ");
    assertThat(database.sql("SELECT * FROM ${db}.a_view").lines()).containsExactly("1");
    assertThat(Checksums.of(database.folder())).isEqualTo(files);
  }

  @Test
  void icebergTableIsNothingToDo() {
    SortedMap<Path, String> files = Checksums.of(database.folder());

    Calve.Result result =
        Calve.onLake().run("migrate", database.table("NATIVE"), "--json").expect(0);

    assertThat(result.tables()).extracting(TableStatus::phase).containsExactly(Phase.ICEBERG);
    assertThat(Checksums.of(database.folder())).isEqualTo(files);
  }

  private static void assertOneMessage(Calve.Result result, String... parts) {
    assertThat(result.err().lines().filter(line -> line.startsWith("calve: ")))
        .as(result.err())
        .singleElement()
        .asString()
        .contains(parts);
    assertThat(result.err()).doesNotContain("\tat ", "Exception");
  }
}
