package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.StockSpark;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** TPC-DS queries in one warm Spark with calve's extension, on four forms of one warehouse. */
class TpcdsBenchmark {
  private static final List<String> FORMS = List.of("hive", "converted", "optimized", "copy");
  private static final int FILES_A_DAY = 3;

  @Test
  void queries() throws IOException {
    Map<String, String> queries = Tpcds.queries();
    Map<String, Figures> means = new LinkedHashMap<>();
    Map<String, Map<String, Figures>> seconds = new LinkedHashMap<>();
    try (Bench bench = new Bench(false);
        StockSpark spark =
            StockSpark.in(Lake.folder("spark"), bench.metastore)
                .jvmOptions(Bench.OPTIMISING)
                .jvmOptions(List.of("-Xmx6g"))
                .defaults(bench.calve().run("spark-defaults").expect(0).out())
                .start();
        Session session = spark.session()) {
      load(bench, session);
      queries.forEach(
          (name, query) -> {
            List<String> rows = run(session, "hive", query);
            assertThat(rows).as(name).isNotEmpty();
            FORMS.stream()
                .skip(1)
                .forEach(
                    form ->
                        assertThat(run(session, form, query))
                            .as("%s on %s", name, form)
                            .isEqualTo(rows));
          });
      for (int run = 0; run < Bench.RUNS; run++) {
        Map<String, Double> logs = new LinkedHashMap<>();
        queries.forEach(
            (name, query) -> {
              for (String form : FORMS) {
                double took = Figures.seconds(() -> run(session, form, query));
                logs.merge(form, Math.log(took), Double::sum);
                seconds
                    .computeIfAbsent(name, first -> new LinkedHashMap<>())
                    .computeIfAbsent(form, first -> new Figures())
                    .add(took);
              }
            });
        logs.forEach(
            (form, sum) ->
                means
                    .computeIfAbsent(form, first -> new Figures())
                    .add(Math.exp(sum / queries.size())));
      }
    }
    seconds.forEach((name, forms) -> Figures.report("  " + name + ", in seconds: " + forms));
    Figures.report(
        "TPC-DS, geometric mean of %d queries, in seconds: %s".formatted(queries.size(), means));
    Figures.report(
        "  converted over Hive %s, optimized over Hive %s, optimized over Iceberg's own copy %s"
            .formatted(
                means.get("converted").over(means.get("hive")),
                means.get("optimized").over(means.get("hive")),
                means.get("optimized").over(means.get("copy"))));
  }

  private static List<String> run(Session session, String form, String query) {
    session.sql("USE " + form);
    return session.sql(query).lines();
  }

  /** Three forms share the Hive table's files, which neither a conversion nor optimize changes. */
  private static void load(Bench bench, Session session) {
    Path folder = Path.of(URI.create(bench.newDatabase().folder()).getPath());
    FORMS.forEach(
        form ->
            session.sql("CREATE DATABASE %s LOCATION '%s'".formatted(form, folder.resolve(form))));
    for (Table table : Tpcds.TABLES) {
      String name = table.getName();
      boolean fact = table == Table.STORE_SALES;
      String keys = fact ? "PARTITIONED BY (ss_sold_date_sk)" : "";
      session.sql(Tpcds.generate(table, folder.resolve("text/" + name)));
      session.sql(
          "CREATE TABLE hive.%s USING parquet %s AS SELECT /*+ REPARTITION(%d) */ * FROM text"
              .formatted(name, keys, fact ? FILES_A_DAY : 1));
      session.sql(
          "CREATE TABLE copy.%s USING iceberg %s TBLPROPERTIES ('write.spark.fanout.enabled' = 'false') AS SELECT * FROM text"
              .formatted(name, keys));
      for (String form : List.of("converted", "optimized")) {
        session.sql(
            "CREATE TABLE %s.%s LIKE hive.%2$s LOCATION '%s/hive/%2$s'"
                .formatted(form, name, folder));
        if (fact) {
          session.sql("MSCK REPAIR TABLE %s.%s".formatted(form, name));
        }
      }
    }
    bench.calve().run("migrate", "converted.*", "optimized.*").expect(0);
    double took = Figures.seconds(() -> bench.calve().run("optimize", "optimized.*").expect(0));
    Figures.report("Optimizing TPC-DS's store sales and their dimensions: %.0f s".formatted(took));
    for (Table table : Tpcds.TABLES) {
      FORMS.forEach(form -> session.sql("REFRESH TABLE %s.%s".formatted(form, table.getName())));
    }
  }
}
