package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Units;
import dev.calve.core.status.Plan;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A conversion that rewrites every file, against Spark's {@code CREATE TABLE … AS SELECT}. */
class RewriteBenchmark {
  @Test
  void textAndParquet() throws IOException {
    try (Bench bench = new Bench(false)) {
      Bench.Place place = bench.newDatabase();
      String text = Tpch.generate(place, "lineitem");
      String parquet = place.folder() + "/lineitem_parquet";
      bench
          .spark()
          .sql(
              Tpch.createText(place.database() + ".model", Tpch.LINEITEM, text),
              "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT * FROM %s.model"
                  .formatted(parquet, place.database()));

      sideBySide(bench, "text", name -> Tpch.createText(name, Tpch.LINEITEM, text));
      // Iceberg would misread the files' decimals at this scale.
      sideBySide(
          bench,
          "Parquet",
          name ->
              "CREATE EXTERNAL TABLE %s (%s) STORED AS PARQUET LOCATION '%s'"
                  .formatted(
                      name,
                      Tpch.LINEITEM.replace("l_tax DECIMAL(12,2)", "l_tax DECIMAL(14,4)"),
                      parquet));
    }
  }

  private static void sideBySide(Bench bench, String format, UnaryOperator<String> create) {
    Figures calve = new Figures();
    Figures spark = new Figures();
    Plan plan = null;
    for (int run = 0; run < Bench.RUNS; run++) {
      String database = bench.newDatabase().database();
      bench.spark().sql(create.apply(database + ".ours"), create.apply(database + ".source"));
      calve.time(
          () -> bench.calve().run("migrate", database + ".ours", "--allow-rewrite").expect(0));
      spark.time(
          () -> {
            try (StockSpark peer = bench.peer(Bench.OPTIMISING)) {
              peer.sql(
                  "CREATE TABLE %1$s.theirs USING iceberg AS SELECT * FROM %1$s.source"
                      .formatted(database));
            }
          });
      String sum = "SELECT count(*), sum(CAST(xxhash64(*) AS DECIMAL(38))) FROM ice." + database;
      assertThat(bench.spark().sql(sum + ".ours").lines())
          .isEqualTo(bench.spark().sql(sum + ".theirs").lines());
      plan =
          bench
              .calve()
              .run("status", database + ".ours", "--json")
              .expect(0)
              .table(database + ".ours")
              .plan();
      assertThat(plan.filesToRewrite()).isEqualTo(plan.files());
    }
    Figures.report(
        "Rewrite of %s of %s: calve %s s, CTAS %s s, ratio %s"
            .formatted(Units.bytes(plan.bytes()), format, calve, spark, spark.over(calve)));
  }
}
