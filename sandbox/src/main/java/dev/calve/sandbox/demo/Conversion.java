package dev.calve.sandbox.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.sandbox.spark.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows events converting a small warehouse, and one query answered before and after. */
final class Conversion {
  private static final String TABLES =
      """
      sales.orders     Parquet, external, a partition for each day
      sales.customers  ORC, managed
      sales.returns    delimited text, which Iceberg cannot read in place
      finance.ledger   Parquet, with a decimal column widened after its files were written
      scratch.notes    named by no rule
      """;

  private static final String QUERY =
      """
      SELECT country, count(*) AS orders, sum(amount) AS revenue, count(reason) AS returned
      FROM sales.orders JOIN sales.customers USING (customer_id) LEFT JOIN sales.returns USING (order_id)
      WHERE dt >= '2026-03-04' GROUP BY country ORDER BY country
      """;

  private static final List<String> CONVERTED =
      List.of("sales.orders", "sales.customers", "sales.returns");

  private Conversion() {}

  static void show(Stage stage) {
    Screen.step("Making a Hive warehouse");
    Screen.line(TABLES);
    stage.runScript("warehouse.sql");

    Screen.step("Spark asks the Hive tables");
    Screen.line(QUERY);
    Rows before = stage.spark().sql(QUERY);
    Screen.rows(before);

    Screen.step("The policy");
    Screen.line(Stage.resource("policy.yaml"));

    Screen.step("Publishing the metastore's events to calve.events, and following calve.status");
    Map<String, String> phases =
        new HashMap<>(Map.of("finance.ledger", "blocked", "scratch.notes", "hive"));
    CONVERTED.forEach(table -> phases.put(table, "converted"));
    stage.statuses().await(phases, stage::publishEvents);

    Screen.step("finance.ledger was refused, and is untouched");
    for (JsonNode finding : stage.statuses().status("finance.ledger").path("findings")) {
      if (finding.path("severity").asText().equals("blocker")) {
        Screen.line(finding.path("code").asText() + ": " + finding.path("message").asText());
        Screen.line("Remedy: " + finding.path("remedy").asText());
      }
    }

    Screen.step("Spark asks again, by the same names, and now reads Iceberg");
    // Only an Iceberg table has snapshots to count.
    CONVERTED.forEach(
        table -> stage.spark().sql("SELECT count(*) FROM ice." + table + ".snapshots"));
    Rows after = stage.spark().sql(QUERY);
    Screen.rows(after);
    if (!after.values().equals(before.values())) {
      throw new IllegalStateException("The query's answer changed.");
    }
    Screen.line("The answer is the same.");
  }
}
