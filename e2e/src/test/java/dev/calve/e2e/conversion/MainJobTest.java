package dev.calve.e2e.conversion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.SameRows;
import dev.calve.e2e.harness.Statuses;
import dev.calve.e2e.service.Serving;
import dev.calve.sandbox.kafka.TopicReader;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.Rows;
import dev.calve.sandbox.spark.SqlFailure;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Kafka event turns a Hive table into an Iceberg table, seen as its users see it. */
class MainJobTest {
  private static final String EVENTS = "main-job.events";
  private static final String GARBAGE = "{\"eventType\": \"CREATE_TAB";

  private static Database sales;
  private static Service service;
  private static TopicReader statuses;
  private static Rows before;
  private static SortedMap<Path, String> files;

  @BeforeAll
  static void convertByEvent() {
    Lake.oldSpark();
    sales = Lake.database("sales");
    service =
        Serving.start(
            "main-job",
            sales.expand(
                """
        rules:
          - tables: [${db}.orders, ${db}.later]
            convert: in-place
            quietFor: 0s
        """),
            Map.of("CALVE_SWEEP_EVERY", "1h"),
            "--kafka",
            Lake.kafka().address());
    service.awaitFirstSweep();
    statuses = Lake.kafka().read("main-job.status");

    before =
        sales.sql(
            "CREATE TABLE ${db}.unnamed STORED AS PARQUET AS SELECT 1 AS id",
            """
        CREATE EXTERNAL TABLE ${db}.orders (id BIGINT, amount DECIMAL(12,2) COMMENT 'gross', at TIMESTAMP)
        COMMENT 'All orders' PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${dir}/orders'
        TBLPROPERTIES ('team' = 'billing')""",
            """
        INSERT INTO ${db}.orders VALUES (1, 12.34, TIMESTAMP '2024-01-01 10:00:00.123456', '2024-01-01'),
        (2, NULL, NULL, '2024-01-01'), (3, -7.25, TIMESTAMP '2024-01-02 23:59:59', '2024-01-02')""",
            "SELECT * FROM ${db}.orders");
    files = Checksums.of(sales.folder().resolve("orders"));

    Lake.kafka()
        .publish(
            EVENTS,
            GARBAGE,
            event("unnamed", "CREATE_TABLE"),
            event("orders", "CREATE_TABLE"),
            event("orders", "CREATE_TABLE"));
    awaitConverted("orders");
  }

  @AfterAll
  static void stop() {
    statuses.close();
    service.close();
  }

  @Test
  void stockSparkReadsTheSameRowsAndInsertsOne() {
    SameRows.assertSame("orders", sales.sql("SELECT * FROM ${db}.orders WHERE id < 10"), before);

    Rows day =
        sales.sql(
            "INSERT INTO ${db}.orders VALUES (10, 1.00, NULL, '2024-01-02')",
            "SELECT id, amount FROM ${db}.orders WHERE dt = '2024-01-02'");

    assertThat(day.lines()).containsExactly("10|1.00", "3|-7.25");
    assertThat(Checksums.of(sales.folder().resolve("orders"))).isEqualTo(files);
  }

  @Test
  void commentsAndPropertiesCarryOver() {
    assertThat(sales.sql("DESCRIBE TABLE EXTENDED ice.${db}.orders").lines())
        .contains("amount|decimal(12,2)|gross", "Comment|All orders|")
        .anyMatch(line -> line.contains("team=billing"));
  }

  @Test
  void theStatusWarnsReadersThatUseHivesOwnEngine() {
    List<TableStatus> history = history("orders");
    assertThat(Statuses.codes(history.get(history.size() - 1))).contains(Code.HIVE_ENGINE_READERS);
  }

  @Test
  void phasesComeInOrderUnderTheTablesKey() {
    assertThat(history("orders"))
        .extracting(TableStatus::phase)
        .containsSubsequence(Phase.QUEUED, Phase.CONVERTING, Phase.CONVERTED);
    assertThat(history("orders")).extracting(TableStatus::sequence).isSorted();
    assertThat(service.get("/api/v1/tables/" + sales.table("orders")).path("phase").asText())
        .isEqualTo("converted");
  }

  @Test
  void tableThatNoRuleNamesIsLeftAlone() {
    patiently().until(() -> !history("unnamed").isEmpty());

    assertThat(history("unnamed")).extracting(TableStatus::phase).containsOnly(Phase.HIVE);
    assertThat(Lake.oldSpark().sql("SELECT * FROM " + sales.table("unnamed")).lines())
        .containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM ${db}.orders",
        "INSERT INTO ${db}.orders VALUES (9, 9, NULL, '2024-01-01')",
        "INSERT OVERWRITE ${db}.orders VALUES (9, 9, NULL, '2024-01-01')",
        "INSERT OVERWRITE ${db}.orders PARTITION (dt = '2024-01-01') VALUES (9, 9, NULL)"
      })
  void sparkWithoutIcebergFailsAndDeletesNothing(String statement) {
    SortedMap<Path, String> all = Checksums.of(sales.folder());

    assertThatThrownBy(() -> Lake.oldSpark().sql(sales.expand(statement)))
        .isInstanceOf(SqlFailure.class)
        .hasMessageMatching("(?is).*iceberg.*");

    assertThat(Checksums.of(sales.folder())).isEqualTo(all);
    SameRows.assertSame("orders", sales.sql("SELECT * FROM ${db}.orders WHERE id < 10"), before);
  }

  @Test
  void repeatsAndCalvesOwnCommitStartNoSecondJob() {
    Lake.kafka()
        .publish(
            EVENTS,
            event("orders", "ALTER_TABLE"),
            event("orders", "CREATE_TABLE"),
            event("orders", "ADD_PARTITION"));

    // Once a later event has been worked off, those have been too.
    sales.sql("CREATE TABLE ${db}.later STORED AS ORC AS SELECT 1 AS id");
    Lake.kafka().publish(EVENTS, glueEvent("later"));
    awaitConverted("later");

    assertThat(history("orders"))
        .filteredOn(status -> status.phase() == Phase.CONVERTING)
        .hasSize(1);
    assertThat(history("orders")).extracting(TableStatus::phase).endsWith(Phase.CONVERTED);
  }

  @Test
  void unreadableRecordBecomesADeadLetter() {
    try (TopicReader letters = Lake.kafka().read("main-job.dead-letters")) {
      patiently().until(() -> !letters.all().isEmpty());

      assertThat(letters.all())
          .singleElement()
          .satisfies(
              letter -> {
                assertThat(letter.value()).isEqualTo(GARBAGE);
                assertThat(letter.headers().lastHeader("calve.reason").value()).isNotEmpty();
              });
    }
  }

  @Test
  void requestNeedsNoRule() {
    sales.sql("CREATE TABLE ${db}.asked STORED AS AVRO AS SELECT 7 AS id");

    HttpResponse<String> answer =
        service.post(
            "/api/v1/requests",
            sales.expand("{\"table\": \"${db}.asked\", \"action\": \"migrate\"}"));

    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
    awaitConverted("asked");
    assertThat(service.get(answer.headers().firstValue("Location").orElseThrow()).toString())
        .contains(sales.table("asked"));
    assertThat(sales.sql("SELECT * FROM ice.${db}.asked").lines()).containsExactly("7");
  }

  /** The metastore's own notification. */
  private static String event(String table, String type) {
    String names =
        "\"eventType\":\"%s\",\"dbName\":\"%s\",\"tableName\":\"%s\""
            .formatted(type, sales.name(), table);
    return Lake.metastore().events().stream()
        .filter(event -> event.contains(names))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  private static String glueEvent(String table) {
    return """
        {"version": "0", "id": "1", "detail-type": "Glue Data Catalog Database State Change", "source": "aws.glue",
         "account": "111122223333", "time": "2026-03-14T09:26:53Z", "region": "eu-west-1", "resources": [],
         "detail": {"databaseName": "%s", "typeOfChange": "CreateTable", "changedTables": ["%s"]}}
        """
        .formatted(sales.name(), table);
  }

  private static void awaitConverted(String table) {
    Set<Phase> ends = Set.of(Phase.CONVERTED, Phase.BLOCKED, Phase.FAILED);
    patiently()
        .until(() -> history(table).stream().anyMatch(status -> ends.contains(status.phase())));
    assertThat(history(table))
        .last()
        .satisfies(
            status -> assertThat(status.phase()).as("%s", status).isEqualTo(Phase.CONVERTED));
  }

  private static List<TableStatus> history(String table) {
    return statuses.all().stream()
        .filter(message -> message.key().equals("default/" + sales.table(table)))
        .map(ConsumerRecord::value)
        .map(json -> Json.read(json, TableStatus.class))
        .toList();
  }

  private static ConditionFactory patiently() {
    return await().pollInSameThread().atMost(Duration.ofMinutes(6));
  }
}
