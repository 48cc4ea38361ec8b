package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.kafka.TopicReader;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.StockSpark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** OpenLineage's own Spark listener tells the service, through Kafka, who uses a table. */
@Tag("external")
class LineageTest {
  private static final String TOPIC = "lineage.runs";

  @Test
  void aCutOverWaitsForTheJobThatUsesTheTable() throws Exception {
    Database db = Lake.database("lineage");
    String table = Serving.table(db, "orders");
    String policy =
        "rules: [{tables: %s, convert: in-place, quietFor: 0, requireReadyClients: true}]"
            .formatted(table);
    try (StockSpark spark = listeningSpark();
        Service service =
            Serving.start(
                "lineage",
                policy,
                Map.of("CALVE_LINEAGE_TOPIC", TOPIC),
                "--kafka",
                Lake.kafka().address());
        TopicReader letters = Lake.kafka().read("lineage.dead-letters")) {
      Supplier<JsonNode> status = () -> service.get("/api/v1/tables/" + table);
      Supplier<List<String>> clients =
          () ->
              status
                  .get()
                  .path("clients")
                  .valueStream()
                  .map(
                      c ->
                          Stream.of("job", "role", "ready")
                              .map(field -> c.path(field).asText())
                              .collect(Collectors.joining(" ")))
                  .toList();

      try (Session hive = spark.hiveSession()) {
        hive.sql("INSERT INTO %1$s SELECT id + 1, 'b' FROM %1$s".formatted(table));
      }
      eventually()
          .untilAsserted(
              () ->
                  assertThat(clients.get())
                      .containsExactly("nightly reader no", "nightly writer no"));
      eventually().until(() -> status.get().path("summary").asText().endsWith("prod/nightly."));
      assertThat(status.get().path("phase").asText()).isEqualTo("queued");
      assertThat(Calve.command().run("status", table, "--server", service.url()).expect(0).out())
          .containsPattern("prod/nightly +writer +\\S+ +no. It does not set spark.sql.catalog");

      // The same application, now with Iceberg's session catalog.
      spark.sql(
          db.expand(
              "CREATE TABLE ${db}.totals USING iceberg AS SELECT count(*) AS n FROM ${db}.orders"));
      eventually().until(() -> status.get().path("phase").asText().equals("converted"));
      assertThat(spark.sql("SELECT id FROM " + table).lines()).containsExactlyInAnyOrder("1", "2");

      Lake.kafka().publish(TOPIC, "{\"job\": 7}");
      List<ConsumerRecord<String, String>> received = new ArrayList<>();
      eventually().until(() -> received.addAll(letters.next()));
      assertThat(received).extracting(ConsumerRecord::value).containsExactly("{\"job\": 7}");
    }
  }

  /** With the settings that docs/planning.md gives. */
  private static StockSpark listeningSpark() throws Exception {
    String transport = "spark.openlineage.transport.";
    return StockSpark.in(Lake.folder("listening-spark"), Lake.metastore())
        .classPath(
            List.of(
                Checkout.root().resolve("e2e/target/listener/openlineage-spark_2.12.jar"),
                Path.of(
                    StringSerializer.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())))
        .set("spark.app.name", "nightly")
        .set("spark.extraListeners", "io.openlineage.spark.agent.OpenLineageSparkListener")
        .set("spark.openlineage.namespace", "prod")
        .set(transport + "type", "kafka")
        .set(transport + "topicName", TOPIC)
        .set(transport + "properties.bootstrap.servers", Lake.kafka().address())
        .set(transport + "properties.key.serializer", StringSerializer.class.getName())
        .set(transport + "properties.value.serializer", StringSerializer.class.getName())
        .set(
            "spark.openlineage.capturedProperties",
            "spark.sql.catalog.spark_catalog,spark.openlineage.capturedProperties")
        .start();
  }
}
