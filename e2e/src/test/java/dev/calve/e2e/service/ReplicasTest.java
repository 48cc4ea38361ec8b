package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.kafka.Kafka;
import dev.calve.sandbox.kafka.TopicReader;
import dev.calve.sandbox.postgres.Postgres;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.product.Service;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
@Tag("slow")
class ReplicasTest {
  @Test
  void aKilledReplicaABrokersRestartAndADatabasesRestartLoseNothing() {
    Database database = Lake.database("replicas");
    List<String> tables =
        Stream.of("killed", "no_broker", "no_database")
            .map(name -> Serving.table(database, name))
            .toList();
    try (Postgres postgres = Postgres.start();
        Kafka kafka = Kafka.start(Lake.folder("replicas-kafka"))) {
      Map<String, String> shared =
          Map.of(
              "CALVE_DATABASE_URL",
              postgres.newDatabase(),
              "CALVE_KAFKA",
              kafka.address(),
              "CALVE_LEASE",
              "8s",
              "CALVE_JOBS_RETRY_DELAY",
              "1s");
      try (Service first = Serving.start("replicas", Serving.convertAll(database), shared);
          Service second = Serving.start("replicas", Serving.convertAll(database), shared)) {
        String killed = migrate(first, tables.get(0));
        Predicate<Service> works =
            replica -> replica.child().logged().contains(tables.get(0) + " is converting");
        eventually()
            .pollInterval(Duration.ofMillis(20))
            .until(() -> works.test(first) || works.test(second));
        Service survivor = works.test(first) ? second : first;
        Child victim = (survivor == first ? second : first).child();
        // The service first: it would stop cleanly if it saw its command die.
        victim.process().children().forEach(ProcessHandle::destroyForcibly);
        awaitDone(survivor, killed);
        assertThat(survivor.get(killed).at("/jobs/0/attempts").asInt()).isEqualTo(2);

        kafka.stop();
        awaitDone(survivor, migrate(survivor, tables.get(1)));
        assertThat(survivor.get("/api/v1/overview").get("unpublished").asInt()).isPositive();
        kafka.restart();

        String interrupted = migrate(survivor, tables.get(2));
        eventually()
            .pollInterval(Duration.ofMillis(20))
            .until(() -> survivor.get(interrupted).at("/jobs/0/attempts").asInt() > 0);
        postgres.stop();
        eventually()
            .until(() -> Service.send(survivor.request("/q/health/ready")).statusCode() == 503);
        postgres.restart();
        awaitDone(survivor, interrupted);

        String late = Serving.table(database, "auto_late");
        kafka.publish(
            "replicas.events", Serving.event("CREATE_TABLE", database.name(), "auto_late"));
        eventually()
            .until(
                () ->
                    survivor
                        .get("/api/v1/tables/" + late)
                        .path("phase")
                        .asText()
                        .equals("converted"));
        eventually().until(() -> survivor.get("/api/v1/overview").get("unpublished").asInt() == 0);
        for (String table : tables) {
          assertConvertedOnce(kafka, table);
        }
      }
    }
  }

  private static void assertConvertedOnce(Kafka kafka, String table) {
    try (TopicReader reader = kafka.read("replicas.status")) {
      List<TableStatus> statuses =
          reader.all().stream()
              .filter(record -> record.key().equals("default/" + table))
              .map(record -> Json.read(record.value(), TableStatus.class))
              .distinct()
              .toList();
      assertThat(statuses).extracting(TableStatus::sequence).isSorted().doesNotHaveDuplicates();
      assertThat(statuses)
          .extracting(TableStatus::phase)
          .contains(Phase.QUEUED)
          .endsWith(Phase.CONVERTED);
    }
    assertThat(Lake.spark().sql("SELECT count(*) FROM " + table).lines()).containsExactly("1");
    // An attempt that resumes a finished build adds a snapshot, but no rows.
    String imports = "SELECT count(*) FROM %s.snapshots WHERE summary['added-records'] > 0";
    assertThat(Lake.spark().sql(imports.formatted(table)).lines()).containsExactly("1");
  }

  private static String migrate(Service service, String table) {
    String body = Json.text(Map.of("table", table, "action", "migrate"));
    String answer = service.post("/api/v1/requests", body).body();
    return "/api/v1/requests/" + Json.read(answer, JsonNode.class).get("id").asText();
  }

  private static void awaitDone(Service service, String request) {
    eventually().until(() -> service.get(request).path("finished").asInt() == 1);
    JsonNode view = service.get(request);
    assertThat(view.at("/tables/0/phase").asText()).as(view.toString()).isEqualTo("converted");
  }
}
