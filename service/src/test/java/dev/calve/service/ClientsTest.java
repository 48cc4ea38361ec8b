package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.calve.core.api.JobState;
import dev.calve.core.status.Client;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Wave;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.events.LineageBatch;
import dev.calve.service.store.Database;
import dev.calve.service.store.Stores;
import dev.calve.service.store.TableFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** Lineage events, handed to the service without Kafka. e2e's LineageTest has the real listener. */
class ClientsTest extends ServiceHarness {
  private static final String HOLDING =
      "rules: [{tables: sales.*, convert: in-place, requireReadyClients: true}]";
  private static final TableName ORDERS = TableName.parse("sales.orders");
  private static final String BY_NAME =
      "{'namespace': 'hive://metastore:9083', 'name': 'sales.orders'}";
  private static final String BY_PATH =
      "{'namespace': 's3://lake', 'name': 'orders/dt=1/a.parquet'}";
  private static final String ICEBERG = catalog("org.apache.iceberg.spark.SparkSessionCatalog");

  private LineageBatch batch;

  /** Only the stores learn of the topic, so that no consumer starts. */
  private void follow() {
    engine.add("sales.orders").location = "s3a://lake/orders/";
    ServiceSettings plain = open(HOLDING).settings;
    service.close();
    Properties withTopic = new Properties();
    withTopic.putAll(conf);
    withTopic.putAll(Map.of("calve.kafka", "unused", "calve.lineage.topic", "lineage"));
    stores =
        Stores.on(
            Database.open(plain),
            new ServiceSettings(Map.of(), withTopic, Assertions::fail),
            clock);
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    service =
        new Service(plain, new PolicyFile(folder.resolve("policy.yaml")), engine, stores, meters);
    batch = new LineageBatch(stores, service.sweep::makeDue, meters);
    stores.clients().saveFolder(engine.describe(ORDERS).orElseThrow());
  }

  private static String catalog(String name) {
    return "'spark_properties': {'properties': {'spark.sql.catalog.spark_catalog': '%s'}}"
        .formatted(name);
  }

  /** Run {@code day} of a job, on that day of a month long ago. */
  private void send(String job, int day, String facets, String inputs, String outputs) {
    String event =
        "{'eventTime': '2020-01-0%dT10:00:00+01:00', 'job': {'namespace': 'prod', 'name': '%s'}, 'run': {'runId': 'r%d', 'facets': {%s}}, 'inputs': [%s], 'outputs': [%s]}"
            .formatted(day, job, day, facets, inputs, outputs);
    assertThat(add(event)).isEmpty();
    batch.store();
  }

  private Optional<String> add(String json) {
    return batch.add(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
  }

  private List<String> clients() {
    return stores.clients().of(ORDERS).stream()
        .map(client -> client.job() + " " + client.role().label() + " " + client.ready().label())
        .toList();
  }

  @Test
  void theCutOverWaitsUntilEveryClientIsReady() {
    follow();
    service.start();
    batch.caughtUp();
    hint("sales.orders");
    assertThat(status("sales.orders").summary()).contains("tells of no job yet");

    send("report", 1, "", BY_NAME, "");
    send("load", 1, ICEBERG, "", BY_NAME);
    batch.caughtUp();
    awaitIdle();
    assertThat(status("sales.orders").phase()).isEqualTo(Phase.QUEUED);
    assertThat(status("sales.orders").summary()).endsWith("Not known to be ready: prod/report.");
    assertThat(stores.search().view(status("sales.orders")).status().clients())
        .extracting(Client::job, Client::lastSeen)
        .startsWith(tuple("report", Instant.parse("2020-01-01T09:00:00Z")));
    assertThat(engine.runs).isEmpty();

    send("report", 2, ICEBERG, "", "");
    awaitPhase("sales.orders", Phase.CONVERTED);
  }

  @Test
  void aClientThatAppearsDuringTheConversionStopsTheSwap() {
    follow();
    FakeEngine.Table table = engine.add("sales.orders").hold();
    send("load", 1, ICEBERG, "", BY_NAME);
    batch.caughtUp();
    service.start();
    service.sweep.runIfDue();
    awaitPhase("sales.orders", Phase.CONVERTING);

    send("report", 1, "", BY_NAME, "");
    table.gate.countDown();

    awaitPhase("sales.orders", Phase.QUEUED);
    assertThat(engine.commits).isEmpty();
    awaitIdle();
    service.assessor.assessNext();
    assertThat(list(new TableFilter().wave(Wave.DEPENDED_ON))).containsExactly("sales.orders");
  }

  @Test
  void withoutATopicTheRuleHoldsAndSaysWhyButARequestGoesAhead() {
    engine.add("sales.orders");
    start(HOLDING);
    hint("sales.orders");
    assertThat(status("sales.orders").summary()).contains("Set calve.lineage.topic");

    awaitState(submit("sales.orders"), JobState.DONE);
    assertThat(engine.commits).containsExactly("sales.orders");
  }

  @Test
  void eachEnginesNameForTheTableIsKnown() {
    follow();
    String link =
        "{'namespace': 's3://b', 'name': 'x', 'facets': {'symlinks': {'identifiers': [{'namespace': '%s', 'name': '%s', 'type': 'TABLE'}]}}}";
    send("glue", 1, "", link.formatted("arn:aws:glue:eu-west-1:1", "table/Sales/Orders"), "");
    send("files", 1, "", link.formatted("hive://h", "sales.orders.files"), "");
    send(
        "other",
        1,
        "",
        link.formatted("hive://h", "sales.orders_old"),
        "{'namespace': 'postgres://db', 'name': 'sales.orders'}");
    send("app.insert.orders", 1, "'parent': {'job': {'name': 'app'}}", "", BY_NAME);
    send("calve.map", 1, "'parent': {'job': {'name': 'calve'}}", BY_PATH, "");
    for (String query : List.of("20200101_100000_00001_abcde", "20200101_100000_00002_abcde")) {
      send(query, 1, "", "{'namespace': 'trino://t:8080', 'name': 'hive.sales.orders'}", "");
    }
    send("script", 1, ICEBERG, BY_PATH, "");

    assertThat(clients())
        .containsExactly(
            "script reader no",
            "app writer unknown",
            "files reader unknown",
            "glue reader unknown",
            "queries reader unknown");
  }

  @Test
  void theLatestEvidenceCountsAndSilenceChangesNothing() {
    conf.put("calve.lineage.ready-jobs", "prod/Airflow*");
    follow();
    String other =
        "{'namespace': 'hive://h', 'name': 'a.b', 'facets': {'catalog': {'framework': 'iceberg', 'name': '%s'}}}";
    send("upgraded", 3, ICEBERG, BY_NAME, "");
    send("upgraded", 2, catalog("org.example.DeltaCatalog"), BY_NAME, "");
    send("upgraded", 4, "", BY_NAME, "");
    send("delta", 1, catalog("org.example.DeltaCatalog"), BY_NAME, "");
    send(
        "bare",
        1,
        "'debug': {'classpath': {'classDetails': [{'className': 'org.apache.iceberg.catalog.Catalog', 'onClasspath': false}]}}",
        BY_NAME,
        "");
    send("proven", 1, "", BY_NAME, other.formatted("spark_catalog"));
    send("second-catalog", 1, "", BY_NAME, other.formatted("ice"));
    send("both-ways", 1, ICEBERG, BY_NAME + "," + BY_PATH, "");
    send("mended", 1, ICEBERG, BY_PATH, "");
    send("mended", 2, ICEBERG, BY_NAME, "");
    send("airflow.sensor", 1, "", BY_NAME, "");

    assertThat(clients())
        .containsExactly(
            "bare reader no",
            "both-ways reader no",
            "delta reader no",
            "second-catalog reader unknown",
            "airflow.sensor reader yes",
            "mended reader yes",
            "proven reader yes",
            "upgraded reader yes");

    clock.advance(Duration.ofDays(36));
    send("proven", 5, "", BY_NAME, "");
    assertThat(clients()).containsExactly("proven reader yes");
    stores.clients().expire();
    assertThat(clients()).containsExactly("proven reader unknown");
  }

  @Test
  void aBadRecordIsADeadLetterWithItsCause() {
    follow();
    String job = "{'job': {'namespace': 'a', 'name': 'b'}, 'eventTime': ";
    Map.of(
            "not json",
            "not JSON",
            "{'eventType': 'CREATE_TABLE'}",
            "lacks job.namespace",
            "[7]",
            "lacks job.namespace",
            "[".repeat(200),
            "100 levels",
            job + "'yesterday'}",
            "eventTime 'yesterday'",
            job + "'2020-01-01T00:00:00', 'inputs': 'x'}",
            "not a list",
            job + "'2020-01-01T00:00:00', 'outputs': [{}]}",
            "lacks its namespace")
        .forEach((record, cause) -> assertThat(add(record).orElse("")).as(record).contains(cause));
    assertThat(add("{'dataset': " + BY_NAME + "}")).isEmpty();
    assertThat(batch.add(null)).isEmpty();
    assertThat(batch.pending()).isZero();
  }
}
