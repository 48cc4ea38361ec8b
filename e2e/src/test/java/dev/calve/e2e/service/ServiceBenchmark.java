package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Json;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.product.Service;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/**
 * Measures the service with a heap of 256 MB, on H2. It prints figures and asserts none of them. No
 * test command runs it; docs/service.md says how.
 */
class ServiceBenchmark {
  private static final int EVENTS = 100_000;
  private static final int TABLES = 100_000;
  private static final String GLUE_EVENT =
      """
      {"version":"0","id":"%s","detail-type":"Glue Data Catalog Table State Change",\
      "source":"aws.glue","account":"111122223333","time":"2026-03-14T09:26:53Z",\
      "region":"eu-west-1","resources":[],"detail":{"databaseName":"%s","tableName":"%s",\
      "typeOfChange":"CreatePartition","changedPartitions":["[2026-03-14, DE]"]}}""";

  @Test
  void aNewTableBehindABacklog() {
    Database database = Lake.database("backlog");
    String[] events = new String[EVENTS];
    // Every event names a table that a rule matches, so none is dropped early.
    Arrays.setAll(
        events, i -> GLUE_EVENT.formatted(UUID.randomUUID(), database.name(), "auto_" + i % 5_000));
    Map<String, String> settings =
        Map.of("CALVE_KAFKA", Lake.kafka().address(), "CALVE_SERVICE_OPTS", "-Xmx256m");
    try (Service service = Serving.start("backlog", Serving.convertAll(database), settings)) {
      Lake.kafka().publish("backlog.events", events[0]);
      eventually()
          .until(() -> accepted(service) == 1 && service.get("/api/v1/overview").has("lastSweep"));
      String table = Serving.table(database, "auto_new");

      long start = System.nanoTime();
      publish(events);
      Lake.kafka()
          .publish("backlog.events", Serving.event("CREATE_TABLE", database.name(), "auto_new"));
      eventually().until(() -> accepted(service) == EVENTS + 2);
      report("events a second, publishing included", EVENTS / seconds(start));
      eventually()
          .until(
              () ->
                  service.get("/api/v1/tables?phase=converted&table=" + table).get("tables").size()
                      == 1);
      report("seconds from the first event until the new table was converted", seconds(start));
    }
  }

  @Test
  void listPages() throws SQLException {
    Path data = Lake.folder("known");
    // A first start makes the schema. The catalog lacks the rows' tables, so looks are held back.
    Map<String, String> settings =
        Map.of("CALVE_SERVICE_OPTS", "-Xmx256m", "CALVE_CATALOG_CALLS_PER_SECOND", "1");
    Serving.start("pages", "rules: []", settings, "--data-dir", data.toString()).close();
    fill(data);
    try (Service service =
        Serving.start("pages", "rules: []", settings, "--data-dir", data.toString())) {
      eventually()
          .until(() -> service.get("/api/v1/overview").at("/looks/size").asInt() > TABLES * 0.99);
      Random random = new Random(1);
      for (String filter :
          List.of("", "phase=blocked", "finding=VIEW", "owner=team7", "q=t99", "q=nothing")) {
        double[] millis = new double[100];
        for (int i = 0; i < millis.length; i++) {
          long start = System.nanoTime();
          String route = "/api/v1/tables?%s&after=db%d".formatted(filter, random.nextInt(100));
          assertThat(Service.send(service.request(route)).statusCode()).isEqualTo(200);
          millis[i] = seconds(start) * 1000;
        }
        Arrays.sort(millis);
        report("ms at the 95th percentile for pages with '" + filter + "'", millis[94]);
      }
    }
  }

  /** In batches, as no other publisher would keep up. */
  private static void publish(String[] events) {
    Map<String, Object> config =
        Map.of("bootstrap.servers", Lake.kafka().address(), "batch.size", 256 << 10);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (String event : events) {
        var unused = producer.send(new ProducerRecord<>("backlog.events", event));
      }
    }
  }

  private static void fill(Path data) throws SQLException {
    String url = "jdbc:h2:" + data.resolve("calve") + ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE";
    try (Connection h2 = DriverManager.getConnection(url);
        PreparedStatement table =
            h2.prepareStatement(
                "INSERT INTO table_state (name, phase, owner, status, bytes, dropped, updated_at, basis) VALUES (?, ?, ?, ?, 1, FALSE, 0, '')");
        PreparedStatement findings =
            h2.prepareStatement(
                "INSERT INTO table_finding (code, name, severity, remedy) SELECT 'VIEW', name, 'BLOCKER', '' FROM table_state WHERE phase = 'BLOCKED'")) {
      h2.setAutoCommit(false);
      for (int i = 0; i < TABLES; i++) {
        Phase phase = i % 17 == 0 ? Phase.BLOCKED : Phase.HIVE;
        TableName name = new TableName("db" + i % 100, "t" + i);
        table.setString(1, name.toString());
        table.setString(2, phase.name());
        table.setString(3, "team" + i % 41);
        table.setString(
            4,
            Json.text(
                TableStatus.failed("default", name, "x".repeat(200), Instant.now())
                    .withPhase(phase)));
        table.execute();
      }
      findings.execute();
      h2.commit();
    }
  }

  private static long accepted(Service service) {
    Matcher counter =
        Pattern.compile("outcome=\"accepted\",?} (\\d+)")
            .matcher(Service.send(service.request("/q/metrics")).body());
    return counter.find() ? Long.parseLong(counter.group(1)) : 0;
  }

  private static double seconds(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  private static void report(String what, double figure) {
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    System.out.printf(Locale.ROOT, "%,10.1f %s (load %.1f)%n", figure, what, load);
  }
}
