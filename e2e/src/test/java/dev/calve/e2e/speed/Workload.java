package dev.calve.e2e.speed;

import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Parquet tables of 30 columns, in small files of 100 rows. */
record Workload(String name, int tables, int partitions, int filesPerPartition) {
  static final List<Workload> ALL =
      List.of(new Workload("files", 1, 1_000, 20), new Workload("tables", 100, 10, 2));

  private static final int COLUMNS = 30;
  private static final List<List<String>> KINDS =
      List.of(
          List.of("BIGINT", "id * %d"),
          List.of("STRING", "concat('value-', id %% (%d + 7))"),
          List.of("DOUBLE", "CAST(id AS DOUBLE) / (%d + 1)"),
          List.of("INT", "CAST(id %% (%d + 3) AS INT)"),
          List.of("DECIMAL(12,2)", "CAST(id + %d AS DECIMAL(12,2))"),
          List.of("TIMESTAMP", "timestamp_seconds(1700000000 + id * %d)"));

  /** Makes the tables anew, in a database of their own. Every partition holds the same rows. */
  Database create() throws IOException {
    Database database = Lake.database("speed_" + name);
    Path model = Lake.folder("model");
    database.sql(
        "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT %s FROM range(0, %d, 1, %d)"
            .formatted(
                model,
                columns(i -> KINDS.get(i % KINDS.size()).get(1).formatted(i) + " AS c" + i),
                100 * filesPerPartition,
                filesPerPartition));
    List<Path> files =
        Checksums.of(model).keySet().stream()
            .filter(file -> file.getFileName().toString().startsWith("part-"))
            .toList();
    for (String table : tableNames()) {
      for (int partition = 0; partition < partitions; partition++) {
        Path folder =
            Files.createDirectories(database.folder().resolve(table).resolve("p=" + partition));
        for (Path file : files) {
          Files.copy(file, folder.resolve(file.getFileName()));
        }
      }
      database.sql(
          "CREATE EXTERNAL TABLE ${db}.%s (%s) PARTITIONED BY (p INT) STORED AS PARQUET LOCATION '${dir}/%1$s'"
              .formatted(table, columns(i -> "c" + i + " " + KINDS.get(i % KINDS.size()).get(0))),
          "SET spark.sql.hive.gatherFastStats = false",
          // The notification of more partitions than this does not fit Derby's column.
          "SET spark.sql.addPartitionInBatch.size = 3",
          "MSCK REPAIR TABLE ${db}." + table);
    }
    return database;
  }

  List<String> tableNames() {
    return IntStream.range(0, tables).mapToObj(i -> "t" + i).toList();
  }

  /** The number of rows, and a sum of their hashes, over all the tables. */
  List<String> fingerprint(Database database) {
    String all =
        tableNames().stream()
            .map(table -> "SELECT xxhash64(*) AS h FROM ice.${db}." + table)
            .collect(Collectors.joining(" UNION ALL "));
    return database.sql("SELECT count(*), sum(CAST(h AS DECIMAL(38))) FROM (" + all + ")").lines();
  }

  long rows() {
    return 100L * tables * partitions * filesPerPartition;
  }

  private static String columns(IntFunction<String> column) {
    return IntStream.range(0, COLUMNS).mapToObj(column).collect(Collectors.joining(", "));
  }
}
