package dev.calve.e2e.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.service.Serving;
import dev.calve.sandbox.kafka.TopicReader;
import dev.calve.sandbox.product.Service;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The service evolves tables. */
@Tag("external")
class ByPolicyTest {
  private static final String EVENTS = "by-policy.events";

  private static Database db;
  private static Service service;
  private static TopicReader statuses;

  @BeforeAll
  static void serve() {
    db = Lake.database("by_policy");
    service =
        Serving.start(
            "by-policy",
            db.expand(
                """
        rules:
          - tables: ${db}.clicks
            convert: in-place
            quietFor: 0s
            refine: {column: ts, to: hour, whenPartitionsExceed: 20KiB, minPartitionSize: 1KiB}
          - tables: ${db}.tiny
            convert: in-place
            quietFor: 0s
            allowRewrite: true
            optimize: true
          - tables: ${db}.watched
            mode: observe
            partitionBy: [bucket(4, id)]
        """),
            Map.of("CALVE_SWEEP_EVERY", "1h"),
            "--kafka",
            Lake.kafka().address());
    service.awaitFirstSweep();
    statuses = Lake.kafka().read("by-policy.status");
  }

  @AfterAll
  static void stop() {
    statuses.close();
    service.close();
  }

  /** The metastore's own latest notification about a table. */
  private static String event(String table) {
    List<String> events =
        Lake.metastore().events().stream()
            .filter(e -> e.contains(db.name()) && e.contains("\"" + table + "\""))
            .toList();
    return events.get(events.size() - 1);
  }

  private static void await(String table, String what, Predicate<JsonNode> wanted) {
    service
        .child()
        .await(
            what,
            () -> {
              var answer = Service.send(service.request("/api/v1/tables/" + db.table(table)));
              return answer.statusCode() == 200
                  && wanted.test(Json.read(answer.body(), JsonNode.class));
            });
  }

  private static String metadata(String table) {
    return Lake.engine()
        .describe(TableName.parse(db.table(table)))
        .orElseThrow()
        .properties()
        .get("metadata_location");
  }

  @Test
  void anEventTurnsADailyTableHourlyAndTheSameEventAgainDoesNothing() {
    db.sql(
        "CREATE TABLE ${db}.clicks (page STRING, ts TIMESTAMP) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "INSERT INTO ${db}.clicks PARTITION (dt='2024-03-01') VALUES ('home', TIMESTAMP '2024-03-01 10:00:00')",
        "CREATE TABLE ${db}.watched (id INT) USING iceberg");
    Lake.kafka().publish(EVENTS, event("clicks"));
    await("clicks", "the conversion", status -> status.path("phase").asText().equals("converted"));

    db.sql(
        "INSERT INTO ${db}.clicks SELECT md5(string(id)), timestamp_seconds(1709337600 + id * 20), '2024-03-02' FROM range(4000)");
    String grown = event("clicks");
    Lake.kafka().publish(EVENTS, grown);
    await(
        "clicks",
        "the refinement",
        status -> status.path("summary").asText().startsWith("Evolved"));

    assertThat(service.get("/api/v1/tables/" + db.table("clicks")).path("history").toString())
        .containsPattern(
            "partition by hour\\(ts\\) instead of dt. Rule 1 .*: the last 2 days hold a median of [\\d.]+ KiB a day, above 20 KiB");
    assertThat(
            db.sql(
                    "INSERT INTO ${db}.clicks VALUES ('new', TIMESTAMP '2024-03-03 05:00:00', '2024-03-03')",
                    "SELECT _file FROM ${db}.clicks WHERE page = 'new'")
                .single()
                .toString())
        .contains("ts_hour=2024-03-03-05");
    assertThat(db.sql("SELECT count(*), count(DISTINCT dt) FROM ${db}.clicks").lines())
        .containsExactly("4002|3");

    String settled = metadata("clicks");
    String untouched = metadata("watched");
    Lake.kafka().publish(EVENTS, grown, event("watched"));
    await(
        "watched",
        "the observation",
        status ->
            status
                .path("summary")
                .asText()
                .contains(
                    "would partition by bucket(4, id) instead of nothing, but only observes"));
    // The look that the event caused has seen the insert, which ends what the last job had said.
    await(
        "clicks",
        "the second look",
        status -> !status.path("summary").asText().startsWith("Evolved"));
    assertThat(metadata("clicks")).isEqualTo(settled);
    assertThat(metadata("watched")).isEqualTo(untouched);
    assertThat(statuses.all())
        .filteredOn(r -> Json.read(r.value(), TableStatus.class).phase() == Phase.EVOLVING)
        .hasSize(1);
  }

  @Test
  void aRuleOptimizesAndRestReclaims() {
    db.sql(
        "CREATE TABLE ${db}.tiny (id INT) STORED AS TEXTFILE",
        "INSERT INTO ${db}.tiny SELECT id FROM range(0, 9, 1, 3)");
    Lake.kafka().publish(EVENTS, event("tiny"));
    await(
        "tiny",
        "the optimization",
        status -> status.path("summary").asText().startsWith("Optimized"));
    assertThat(db.sql("SELECT record_count FROM ${db}.tiny.files").lines()).containsExactly("9");

    for (String action : List.of("finalize", "reclaim")) {
      Calve.command().run(action, db.table("tiny"), "--yes", "--server", service.url()).expect(0);
    }

    assertThat(db.folder().resolve("tiny")).isDirectoryNotContaining("glob:**/part-*");
    assertThat(db.sql("SELECT count(*), sum(id) FROM ${db}.tiny").lines()).containsExactly("9|36");
  }

  @Test
  void restAndTheCommandLineReachTheSameEvolution() {
    db.sql("CREATE TABLE ${db}.asked USING iceberg AS SELECT 1 AS id, 'x' AS name");
    String body =
        db.expand(
            "{\"table\": \"${db}.asked\", \"action\": \"evolve\", \"addColumn\": [\"city=%s\"], \"partitionBy\": \"city, bucket(2, id)\"}");

    assertThat(service.post("/api/v1/requests", body.formatted("town")).statusCode())
        .isEqualTo(400);
    assertThat(service.post("/api/v1/requests", body.formatted("string")).statusCode())
        .isEqualTo(202);
    await(
        "asked", "the evolution", status -> status.path("summary").asText().startsWith("Evolved"));

    Calve.command()
        .run(
            "evolve",
            db.table("asked"),
            "--drop-column",
            "name",
            "--retype-column",
            "id=string",
            "--server",
            service.url())
        .expect(3);
    assertThat(db.sql("SELECT * FROM ${db}.asked").lines()).containsExactly("1|x|null");
  }
}
