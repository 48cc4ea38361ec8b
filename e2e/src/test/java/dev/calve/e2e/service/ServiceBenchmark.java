package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Json;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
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
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
  private static final List<String> FILTERS =
      List.of(
          "",
          "phase=blocked",
          "phase=hive",
          "phase=blocked,hive",
          "finding=TRANSACTIONAL",
          "finding=RECENT_WRITES",
          "owner=team7",
          "unowned=true",
          "database=db7",
          "readiness=ready",
          "readiness=view,snapshot,mirror",
          "wave=cold",
          "attention=true",
          "cutOverToday=true",
          "database=db7&readiness=blocked",
          "owner=team7&wave=busy",
          "q=t99",
          "q=db7.*",
          "q=nothing");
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
      for (String filter : FILTERS) {
        measure(
            service,
            filter.isEmpty() ? "tables" : filter,
            () -> "tables?%s&after=db%d".formatted(filter, random.nextInt(100)),
            100);
      }
      measure(
          service, "the count of a filter", () -> "selection?countOnly=true&readiness=ready", 20);
      // Often enough to meet several scans for new sums.
      measure(service, "the overview", () -> "overview", 1_000);
      assertThat(service.get("/api/v1/overview").at("/warehouse/tables").asInt())
          .isGreaterThan(TABLES * 9 / 10);
    }
  }

  private static void measure(Service service, String what, Supplier<String> route, int times) {
    double[] millis = new double[times];
    for (int i = 0; i < times; i++) {
      long start = System.nanoTime();
      assertThat(Service.send(service.request("/api/v1/" + route.get())).statusCode())
          .isEqualTo(200);
      millis[i] = seconds(start) * 1000;
    }
    Arrays.sort(millis);
    report(
        "ms at the 95th percentile, and at most %.0f, for %s".formatted(millis[times - 1], what),
        millis[times * 95 / 100 - 1]);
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
                "INSERT INTO table_state (name, phase, owner, status, db, readiness, wave, attention, assessment, bytes, dropped, updated_at, basis) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1, FALSE, 0, '')");
        PreparedStatement findings =
            h2.prepareStatement(
                "INSERT INTO table_finding (code, name, severity, remedy) SELECT 'TRANSACTIONAL', name, 'BLOCKER', '' FROM table_state WHERE phase = 'BLOCKED' UNION ALL SELECT 'RECENT_WRITES', name, 'WARNING', '' FROM table_state WHERE wave = 'BUSY'")) {
      List<Plan.ColumnPlan> columns =
          IntStream.range(0, 10).mapToObj(i -> new Plan.ColumnPlan("c" + i, "int", "int")).toList();
      Plan plan = new Plan(Plan.Strategy.REFERENCE, 1, 1, 1, 0, 0, null, columns, 1L);
      String assessment =
          Json.text(Map.of("at", Instant.now(), "plan", plan, "findings", List.of()));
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
        boolean blocked = phase == Phase.BLOCKED;
        table.setString(5, name.database());
        table.setString(6, blocked ? "BLOCKED" : "READY");
        table.setString(7, blocked ? null : i % 3 == 0 ? "BUSY" : "COLD");
        table.setBoolean(8, blocked);
        table.setString(9, assessment);
        table.execute();
        if (i % 1_000 == 0) {
          h2.commit();
        }
      }
      findings.execute();
      try (Statement cutovers = h2.createStatement()) {
        cutovers.execute(
            "INSERT INTO cutover SELECT ROW_NUMBER() OVER (), name, %d FROM table_state WHERE owner = 'team3'"
                .formatted(System.currentTimeMillis()));
      }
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
