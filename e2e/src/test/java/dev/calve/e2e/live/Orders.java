package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.spark.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A small partitioned table, and what a scenario does to it. */
record Orders(Database database, String table, Engine engine) {
  static final List<String> FIRST_ROWS = List.of("1|a|d1", "2|b|d1", "3|c|d2");
  private static final AtomicInteger NUMBER = new AtomicInteger();
  private static final Database SHARED = Lake.database("live");
  private static final Map<Long, Path> TEMPLATES = new ConcurrentHashMap<>();

  /** An external Parquet table with {@link #FIRST_ROWS}. */
  static Orders create() {
    Orders orders = named();
    orders.landFirstRows();
    orders.sql(
        "CREATE EXTERNAL TABLE ${t} (id BIGINT, name STRING) PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${folder}'",
        "ALTER TABLE ${t} ADD PARTITION (dt = 'd1') PARTITION (dt = 'd2')");
    return orders;
  }

  /** As if written a while ago, since a cut-over waits for a writer that it takes to be busy. */
  void landFirstRows() {
    for (Path file : List.of(land("d1", 1), land("d1", 2), land("d2", 3))) {
      assertThat(file.toFile().setLastModified(System.currentTimeMillis() - 60_000)).isTrue();
    }
  }

  /** Only a name and a folder. */
  static Orders named() {
    return new Orders(SHARED, "orders" + NUMBER.incrementAndGet(), Lake.engine());
  }

  Orders on(Engine other) {
    return new Orders(database, table, other);
  }

  TableName name() {
    return TableName.parse(database.table(table));
  }

  Path folder() {
    return database.folder().resolve(table);
  }

  Path home() {
    return database.folder().resolve(table + "-calve").resolve(name().toString());
  }

  Rows sql(String first, String... more) {
    UnaryOperator<String> expand =
        text -> text.replace("${t}", name().toString()).replace("${folder}", folder().toString());
    return database.sql(expand.apply(first), Stream.of(more).map(expand).toArray(String[]::new));
  }

  List<String> rows() {
    return sql("SELECT * FROM ${t}").lines();
  }

  static String row(long id, String partition) {
    return id + "|" + (char) ('a' + (id - 1) % 26) + "|" + partition;
  }

  /** A Parquet file with the one {@link #row} of an id from 1 to 26. */
  static Path template(long id) {
    return TEMPLATES.computeIfAbsent(
        id,
        absent -> {
          Path folder = Lake.folder("template");
          Lake.spark()
              .sql(
                  "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT %dL AS id, '%c' AS name"
                      .formatted(folder, id, (char) ('a' + id - 1)));
          return Checksums.of(folder).keySet().stream()
              .filter(file -> file.getFileName().toString().startsWith("part-"))
              .findFirst()
              .orElseThrow();
        });
  }

  /** Writes a file by path, as a job does that never asks the catalog. */
  Path land(String partition, long id) {
    return put(
        template(id),
        folder().resolve("dt=" + partition).resolve("part-" + UUID.randomUUID() + ".parquet"));
  }

  static Path put(Path content, Path file) {
    try {
      Path hidden =
          Files.createDirectories(file.getParent()).resolve("." + file.getFileName() + ".tmp");
      return Files.move(Files.copy(content, hidden), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TableStatus run(Action action) {
    return run(action, LifecycleOptions.DEFAULTS);
  }

  TableStatus run(Action action, LifecycleOptions lifecycle) {
    return engine.run(
        Request.of(name(), action, Options.DEFAULTS).withLifecycle(lifecycle),
        ProgressListener.NONE);
  }

  TableStatus run(Action action, boolean allowRewrite, Code... accepted) {
    Options options =
        new Options(
            allowRewrite,
            VerifyLevel.SAMPLE,
            Set.of(accepted),
            Timestamps.AUTO,
            null,
            Calendar.AUTO,
            null);
    return engine.run(Request.of(name(), action, options), ProgressListener.NONE);
  }

  Orders converted() {
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    return this;
  }

  TableStatus status() {
    return engine.status(name(), Options.DEFAULTS);
  }

  HiveTable entry() {
    return engine.describe(name()).orElseThrow();
  }
}
