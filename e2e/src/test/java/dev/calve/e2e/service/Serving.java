package dev.calve.e2e.service;

import static org.awaitility.Awaitility.await;

import dev.calve.core.Json;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.product.Service;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.core.ConditionFactory;

/** Starts services for the scenarios, each with a heap of 256 MB and topics of its own. */
public final class Serving {
  private Serving() {}

  static ConditionFactory eventually() {
    return await()
        .atMost(Duration.ofMinutes(8))
        .pollInterval(Duration.ofMillis(300))
        .pollInSameThread();
  }

  /** The topics are {@code NAME.events} and so on. The options come last, and so prevail. */
  public static Service start(
      String name, String policy, Map<String, String> variables, String... options) {
    Path folder = Lake.folder(name);
    Map<String, String> environment = new HashMap<>();
    environment.put("CALVE_CATALOG", Lake.metastore().uri());
    environment.put(
        "CALVE_POLICY", Folders.write(folder.resolve("policy.yaml"), policy).toString());
    environment.put("CALVE_SERVICE_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    // The scenarios share a metastore, and a service would assess all their tables.
    environment.put("CALVE_ASSESS_ENABLED", "false");
    environment.put("CALVE_KAFKA_GROUP", name);
    environment.put("CALVE_TOPICS_EVENTS", name + ".events");
    environment.put("CALVE_TOPICS_STATUS", name + ".status");
    environment.put("CALVE_TOPICS_DEAD_LETTERS", name + ".dead-letters");
    environment.putAll(variables);
    return Service.start(folder, environment, options);
  }

  static String convertAll(Database database) {
    return "rules: [{tables: %s, convert: in-place, quietFor: 0}]"
        .formatted(database.table("auto_*"));
  }

  /** A small partitioned Hive table. */
  static String table(Database database, String name) {
    database.sql(
        "CREATE TABLE ${db}.%s STORED AS PARQUET PARTITIONED BY (dt) AS SELECT 1 AS id, 'a' AS dt"
            .formatted(name));
    return database.table(name);
  }

  static String event(String type, String database, String table) {
    return Json.text(Map.of("eventType", type, "dbName", database, "tableName", table));
  }
}
