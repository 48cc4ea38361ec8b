package dev.calve.e2e.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.SqlFailure;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Runs each line of a job twice: in a Spark without Iceberg on a table that stays Hive, and in one
 * with the lines of {@code calve spark-defaults} on a table that calve converts. A line is
 *
 * <ul>
 *   <li>SQL, or {@code QUERY => CALLS} for the DataFrame API, whose results must be equal;
 *   <li>{@code fails LINE}, which must fail in both;
 *   <li>{@code refused WORDS: LINE}, which runs on Iceberg alone, and must fail with these words;
 *   <li>{@code calve sync}, with the code that must stop it, if one must;
 *   <li>{@code delete FOLDER};
 *   <li>{@code put FILE LINE}.
 * </ul>
 *
 * <p>{@code ${old}} is a day from before the cut-over that no job has touched, {@code ${new}} a day
 * that no table has, and {@code ${rows}} four new rows in two hours.
 */
final class TwinSparks implements AutoCloseable {
  static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);

  /** One of the two. */
  record Side(StockSpark spark, String database, Path folder) {}

  private record Outcome(List<String> rows, SqlFailure failure) {}

  // A metastore's default refuses to move a column, unlike the one that other scenarios share.
  private final Metastore metastore = Metastore.in(Lake.folder("jobs-metastore")).start();
  private final Engine engine = Lake.openEngine(metastore.uri(), Map.of(), Map.of());
  private final Side hive =
      side("twin", StockSpark.in(Lake.folder("twin-spark"), metastore).withoutIceberg());
  final Side converted =
      side(
          "lake",
          StockSpark.in(Lake.folder("extended-spark"), metastore)
              .set("spark.sql.catalog.spark_catalog.cache-enabled", "true")
              .defaults(
                  Calve.command()
                      .run(
                          "spark-defaults",
                          "--catalog",
                          metastore.uri(),
                          "--spark-version",
                          Lake.SPARK_4 ? "4.1" : "3.5")
                      .expect(0)
                      .out()));
  private final Map<String, Integer> oldDays = new HashMap<>();
  private int newDays;
  private int lines;

  TwinSparks() {
    Stream.of(hive, converted)
        .forEach(
            side ->
                side.spark()
                    .sql(
                        "CREATE DATABASE %s LOCATION '%s'"
                            .formatted(side.database(), side.folder())));
  }

  private static Side side(String database, StockSpark.Builder spark) {
    return new Side(
        (Lake.SPARK_4 ? spark.spark4() : spark).start(), database, Lake.folder(database));
  }

  /** Runs a job, and compares the table's rows and partitions. */
  void run(String table, String job) {
    int old = job.contains("${old}") ? oldDays.merge(table, 1, Integer::sum) - 1 : 0;
    String dated =
        job.replace("${old}", FIRST_DAY.plusDays(old).toString())
            .replace("${new}", FIRST_DAY.plusDays(100L + newDays++).toString());
    try (Session twin = hive.spark().session();
        Session lake = converted.spark().session()) {
      dated.lines().forEach(line -> run(table, line, twin, lake));
      run(table, "SELECT * FROM ${t}", twin, lake);
      if (!table.equals("plain")) {
        run(table, "SHOW PARTITIONS ${t}", twin, lake);
      }
    }
  }

  private void run(String table, String text, Session twin, Session lake) {
    String line =
        text.replace(
            "${rows}",
            "(SELECT CAST(id + %d AS INT) AS id, timestamp_seconds(1704067200 + id * 1800) AS ts, 'line %d' AS v FROM range(0, 4, 1, 1))"
                .formatted(++lines * 12, lines));
    String[] words = line.split(" ", 2);
    int before = commits(table);
    switch (words[0]) {
      case "calve" -> {
        List<String> codes = codes(ask(Action.SYNC, table));
        if (words[1].equals("sync")) {
          assertThat(codes).as(line).isEmpty();
        } else {
          assertThat(codes).as(line).contains(words[1].substring("sync ".length()));
        }
        return;
      }
      case "delete" ->
          Stream.of(hive, converted)
              .forEach(side -> Folders.delete(Path.of(expand(words[1], side, table))));
      case "put" -> {
        String[] parts = words[1].split(" ", 2);
        Stream.of(hive, converted)
            .forEach(
                side -> Folders.write(Path.of(expand(parts[0], side, table)), parts[1] + "\n"));
      }
      case "refused" -> {
        String[] parts = words[1].split(": ", 2);
        assertThat(attempt(lake, expand(parts[1], converted, table)).failure())
            .as(line)
            .hasMessageContaining(parts[0]);
      }
      default -> {
        boolean fails = words[0].equals("fails");
        String statement = fails ? words[1] : line;
        CompletableFuture<Outcome> running =
            CompletableFuture.supplyAsync(() -> attempt(twin, expand(statement, hive, table)));
        Outcome actual = attempt(lake, expand(statement, converted, table));
        Outcome expected = running.join();
        for (Outcome outcome : List.of(expected, actual)) {
          if (!fails && outcome.failure() != null) {
            throw outcome.failure();
          }
          assertThat(outcome.failure() != null).as("failure of %s", line).isEqualTo(fails);
        }
        assertThat(actual.rows()).as(line).containsExactlyInAnyOrderElementsOf(expected.rows());
      }
    }
    assertThat(commits(table) - before)
        .as("commits of %s", line)
        .isLessThanOrEqualTo(words[0].matches("fails|refused") ? 0 : 1);
  }

  private static Outcome attempt(Session session, String line) {
    try {
      String[] parts = line.split(" => ", 2);
      if (parts.length == 2) {
        session.write(parts[0], parts[1]);
        return new Outcome(List.of(), null);
      }
      return new Outcome(
          session.sql(line).values().stream()
              .map(
                  row ->
                      row.stream()
                          .map(
                              value ->
                                  value instanceof LocalDateTime time
                                      ? time.toInstant(ZoneOffset.UTC)
                                      : value)
                          .toList()
                          .toString())
              .toList(),
          null);
    } catch (SqlFailure failure) {
      return new Outcome(List.of(), failure);
    }
  }

  private static String expand(String line, Side side, String table) {
    return line.replace("${t}", side.database() + "." + table)
        .replace("${folder}", "${dir}/" + table)
        .replace("${dir}", side.folder().toString());
  }

  /** The version of the table's newest metadata file. */
  private int commits(String table) {
    Path folder =
        converted.folder().resolve("%s-calve/lake.%s/iceberg/metadata".formatted(table, table));
    if (!Files.exists(folder)) {
      return 0;
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches("\\d+-.*\\.metadata\\.json"))
          .mapToInt(name -> Integer.parseInt(name.substring(0, name.indexOf('-'))))
          .max()
          .orElse(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TableStatus ask(Action action, String table) {
    return engine.run(request(action, table), ProgressListener.NONE);
  }

  TableStatus repartition(String table, String spec, boolean rewrite) {
    Evolution evolution =
        new Evolution(
            List.of(), List.of(), List.of(), List.of(), List.of(), spec, rewrite, null, null);
    return engine.run(
        request(Action.EVOLVE, table).withEvolution(evolution), ProgressListener.NONE);
  }

  TableStatus status(String table) {
    return engine.status(TableName.parse("lake." + table), Lake.options(true, VerifyLevel.SAMPLE));
  }

  private static Request request(Action action, String table) {
    return Request.of(
        TableName.parse("lake." + table), action, Lake.options(true, VerifyLevel.SAMPLE));
  }

  /** The codes of a status's blockers. */
  static List<String> codes(TableStatus status) {
    return status.findings().stream()
        .filter(Finding::blocks)
        .map(finding -> finding.code().name())
        .toList();
  }

  @Override
  public void close() {
    engine.close();
    hive.spark().close();
    converted.spark().close();
    metastore.close();
  }
}
