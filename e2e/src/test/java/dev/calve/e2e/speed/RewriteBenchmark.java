package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.Units;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Calve;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.spark.StockSpark;
import io.trino.tpch.LineItem;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.io.PositionOutputStream;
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
              "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT %s FROM %s.model"
                  .formatted(
                      parquet,
                      Tpch.LINEITEM
                          .replaceAll(" [A-Z]+(\\(12,2\\))?", "")
                          .replace("l_comment", "binary(l_comment) AS l_comment"),
                      place.database()));

      sideBySide(bench, "text", name -> Tpch.createText(name, Tpch.LINEITEM, text));
      // Iceberg cannot read these files, in which a string column is stored as plain bytes.
      sideBySide(
          bench,
          "Parquet",
          name ->
              "CREATE EXTERNAL TABLE %s (%s) STORED AS PARQUET LOCATION '%s'"
                  .formatted(name, Tpch.LINEITEM, parquet));
    }
  }

  @Test
  void oneLargeTextFile() throws IOException {
    try (Bench bench = new Bench(false)) {
      Bench.Place place = bench.newDatabase();
      List<byte[]> parts = new ArrayList<>();
      bench
          .storage
          .children(Tpch.generate(place, "lineitem"))
          .forEach(file -> parts.add(bench.storage.read(file.location()).orElseThrow()));
      String folder = place.folder() + "/large";
      try (PositionOutputStream out = bench.storage.io().newOutputFile(folder + "/all").create()) {
        for (int part = 0; out.getPos() < 2L << 30; part++) {
          out.write(parts.get(part % parts.size()));
        }
      }
      sideBySide(bench, "text in one file", name -> Tpch.createText(name, Tpch.LINEITEM, folder));
    }
  }

  @Test
  void tinyTextFiles() throws IOException {
    try (Bench bench = new Bench(false)) {
      Path folder = Path.of(URI.create(bench.newDatabase().folder()).getPath(), "tiny");
      Iterator<LineItem> rows = TpchTable.LINE_ITEM.createGenerator(1, 1, 1).iterator();
      for (int file = 0; file < 10_000; file++) {
        Folders.write(
            folder.resolve("p=%d/part-%d".formatted(file / 100, file)),
            Stream.generate(() -> rows.next().toLine() + "\n")
                .limit(20)
                .collect(Collectors.joining()));
      }
      sideBySide(
          bench,
          "text in 10,000 files",
          "PARTITIONED BY (p)",
          name ->
              Tpch.createText(name, Tpch.LINEITEM, "file:" + folder)
                  .replace("ROW FORMAT", "PARTITIONED BY (p INT) ROW FORMAT"));
    }
  }

  private static void sideBySide(Bench bench, String format, UnaryOperator<String> create) {
    sideBySide(bench, format, "", create);
  }

  private static void sideBySide(
      Bench bench, String format, String keys, UnaryOperator<String> create) {
    long dataFiles = 0;
    Figures calve = new Figures();
    Figures aside = new Figures();
    Figures spark = new Figures();
    Plan plan = null;
    for (int run = 0; run < Bench.RUNS; run++) {
      String database = bench.newDatabase().database();
      bench.spark().sql(create.apply(database + ".ours"), create.apply(database + ".source"));
      String table = database + ".ours";
      if (!keys.isEmpty()) {
        bench
            .spark()
            .sql("MSCK REPAIR TABLE " + table, "MSCK REPAIR TABLE " + database + ".source");
      }
      Instant began = Instant.now();
      Calve.Running running =
          bench.calve().start(List.of("migrate", table, "--allow-rewrite", "--json"));
      // Progress shows a little late, so a little of the verification still counts.
      await()
          .atMost(Duration.ofHours(1))
          .pollInterval(Duration.ofMillis(100))
          .until(
              () ->
                  running.child().logged().contains("verifying")
                      || !running.child().process().isAlive());
      Instant verifying = Instant.now();
      TableStatus status = running.finish().expect(0).table(table);
      Duration whole = Duration.between(began, Instant.now());
      calve.add(whole.toMillis() / 1000.0);
      aside.add(
          whole.minus(Duration.between(verifying, status.evidence().verifiedAt())).toMillis()
              / 1000.0);
      spark.time(
          () -> {
            try (StockSpark peer = bench.peer(Bench.OPTIMISING)) {
              peer.sql(
                  "CREATE TABLE %1$s.theirs USING iceberg %2$s AS SELECT * FROM %1$s.source"
                      .formatted(database, keys));
            }
          });
      String sum = "SELECT count(*), sum(CAST(xxhash64(*) AS DECIMAL(38))) FROM ice." + database;
      if (run == 0) {
        assertThat(bench.spark().sql(sum + ".ours").lines())
            .isEqualTo(bench.spark().sql(sum + ".theirs").lines());
      }
      dataFiles = (Long) bench.spark().sql("SELECT count(*) FROM ice." + table + ".files").single();
      plan = status.plan();
      assertThat(plan.filesToRewrite()).isEqualTo(plan.files());
    }
    Figures.report(
        "Rewrite of %s of %s into %s: calve %s s, verification aside %s s, CTAS %s s, ratio %s, verification aside %s"
            .formatted(
                Units.bytes(plan.bytes()),
                format,
                Units.count(dataFiles, "file"),
                calve,
                aside,
                spark,
                spark.over(calve),
                spark.over(aside)));
  }
}
