package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.sandbox.spark.Session;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The same queries in one warm Spark, on Hive tables and on what calve makes of them. */
class ReadersBenchmark {
  private static final int TIMES = 5;

  /** Each {@code $} stands for the suffix that picks one kind of the table. */
  private static final List<List<String>> QUERIES =
      List.of(
          List.of(
              "Scan and aggregate",
              "SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice * (1 - l_discount)), count(*) FROM lineitem$ WHERE l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2"),
          List.of(
              "One year, by a column that is no key",
              "SELECT sum(l_extendedprice * l_discount) FROM lineitem$ WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"),
          List.of("One order", "SELECT * FROM lineitem$ WHERE l_orderkey = 100001"),
          List.of(
              "Join of both large tables",
              "SELECT l_shipmode, count(*) FROM lineitem$ JOIN orders$ ON l_orderkey = o_orderkey WHERE o_orderpriority = '1-URGENT' AND l_commitdate < l_receiptdate GROUP BY 1"),
          List.of(
              "Join with runtime filtering",
              "SELECT sum(l_extendedprice) FROM lineitem$ l JOIN months$ m ON l.month = m.month WHERE m.quarter = '1995Q2'"));

  private static final String ONE_HOUR =
      "SELECT l_shipmode, sum(l_extendedprice), max(l_comment) FROM shipments$ WHERE day = '2024-03-02' AND at >= TIMESTAMP '2024-03-02 10:00:00' AND at < TIMESTAMP '2024-03-02 11:00:00' GROUP BY 1";

  @Test
  void tpch() throws IOException {
    try (Bench bench = new Bench(false);
        Session session = bench.spark().session()) {
      Bench.Place place = bench.newDatabase();
      load(session, place);
      Stream<String> tables =
          Stream.of("lineitem", "orders", "months", "shipments")
              .map(table -> place.database() + "." + table);
      // A snapshot has the metadata that a migration makes, and leaves the Hive table to compare.
      bench.calve().run(Stream.concat(Stream.of("snapshot"), tables).toList()).expect(0);

      String hourly = place.database() + ".shipments_hourly";
      bench.calve().run("migrate", hourly).expect(0);
      bench
          .calve()
          .run("evolve", hourly, "--partition-by", "hour(at)", "--rewrite-old-data")
          .expect(0);

      // Iceberg's own copy tells what is due to its reader from what is due to the conversion.
      QUERIES.forEach(query -> compare(session, query.get(0), query.get(1), "iceberg", "copy"));
      compare(session, "One hour", ONE_HOUR, "iceberg", "copy", "hourly");
    }
  }

  private static void load(Session session, Bench.Place place) {
    Stream.of(
            "USE " + place.database(),
            Tpch.createText("lineitem_text", Tpch.LINEITEM, Tpch.generate(place, "lineitem")),
            Tpch.createText("orders_text", Tpch.ORDERS, Tpch.generate(place, "orders")),
            "CREATE TABLE lineitem STORED AS PARQUET PARTITIONED BY (month) AS SELECT *, date_format(l_shipdate, 'yyyy-MM') AS month FROM lineitem_text",
            "CREATE TABLE orders STORED AS PARQUET AS SELECT * FROM orders_text",
            "CREATE TABLE months STORED AS PARQUET AS SELECT DISTINCT month, concat(substr(month, 1, 4), 'Q', quarter(month)) AS quarter FROM lineitem",
            "CREATE TABLE shipments STORED AS PARQUET PARTITIONED BY (day) AS SELECT *, string(date(at)) AS day FROM (SELECT *, timestamp_seconds(1709251200 + pmod(xxhash64(l_orderkey), 2 * 86400)) AS at FROM lineitem)",
            "CREATE TABLE shipments_hourly LIKE shipments LOCATION '%s/shipments'"
                .formatted(place.folder()),
            "MSCK REPAIR TABLE shipments_hourly",
            "CREATE TABLE lineitem_copy USING iceberg PARTITIONED BY (month) AS SELECT * FROM lineitem",
            "CREATE TABLE orders_copy USING iceberg AS SELECT * FROM orders",
            "CREATE TABLE months_copy USING iceberg AS SELECT * FROM months",
            "CREATE TABLE shipments_copy USING iceberg PARTITIONED BY (day) AS SELECT * FROM shipments")
        .forEach(session::sql);
  }

  private static void compare(Session session, String name, String query, String... kinds) {
    Map<String, String> statements = new LinkedHashMap<>(Map.of("hive", query.replace("$", "")));
    Stream.of(kinds).forEach(kind -> statements.put(kind, query.replace("$", "_" + kind)));
    for (int warming = 0; warming < 2; warming++) {
      List<String> rows = session.sql(statements.get("hive")).lines();
      Stream.of(kinds)
          .forEach(
              kind ->
                  assertThat(session.sql(statements.get(kind)).lines())
                      .isNotEmpty()
                      .isEqualTo(rows));
    }
    Map<String, Figures> seconds = new LinkedHashMap<>();
    for (int run = 0; run < TIMES; run++) {
      statements.forEach(
          (kind, statement) ->
              seconds
                  .computeIfAbsent(kind, absent -> new Figures())
                  .time(() -> session.sql(statement)));
    }
    Figures.report(name + ", in seconds: " + seconds);
  }
}
