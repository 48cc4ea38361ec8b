package dev.calve.e2e.speed;

import dev.calve.e2e.harness.Lake;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;

/** Parquet tables of 30 columns, in small files of 100 rows. */
record Workload(int tables, int partitions, int filesPerPartition) {
  private static final int COLUMNS = 30;
  private static final int ROWS_PER_FILE = 100;
  private static final List<List<String>> KINDS =
      List.of(
          List.of("bigint", "id * %d"),
          List.of("string", "concat('value-', id %% (%d + 7))"),
          List.of("double", "CAST(id AS DOUBLE) / (%d + 1)"),
          List.of("int", "CAST(id %% (%d + 3) AS INT)"),
          List.of("decimal(12,2)", "CAST(id + %d AS DECIMAL(12,2))"),
          List.of("timestamp", "timestamp_seconds(1700000000 + id * %d)"));

  /** Makes the tables anew, in a database of their own. Every partition holds the same rows. */
  Bench.Place create(Bench bench) {
    Bench.Place place = bench.newDatabase();
    List<byte[]> files = model(bench);
    List<FieldSchema> columns =
        IntStream.range(0, COLUMNS)
            .mapToObj(i -> new FieldSchema("c" + i, KINDS.get(i % KINDS.size()).get(0), null))
            .toList();
    for (String table : tableNames()) {
      IntStream.range(0, partitions * filesPerPartition)
          .parallel()
          .forEach(
              i -> {
                String location =
                    "%s/%s/p=%d/part-%05d.parquet"
                        .formatted(
                            place.folder(), table, i / filesPerPartition, i % filesPerPartition);
                try (OutputStream out =
                    bench.storage.io().newOutputFile(location).createOrOverwrite()) {
                  out.write(files.get(i % filesPerPartition));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      HiveTables.create(bench.metastore, place, table, columns, partitions);
    }
    flush();
    return place;
  }

  /** Writing the new files out would otherwise fall into the next measurement. */
  private static void flush() {
    try {
      new ProcessBuilder("sync").start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<byte[]> model(Bench bench) {
    Path folder = Lake.folder("model");
    String values =
        IntStream.range(0, COLUMNS)
            .mapToObj(i -> KINDS.get(i % KINDS.size()).get(1).formatted(i) + " AS c" + i)
            .collect(Collectors.joining(", "));
    bench
        .spark()
        .sql(
            "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT %s FROM range(0, %d, 1, %d)"
                .formatted(folder, values, ROWS_PER_FILE * filesPerPartition, filesPerPartition));
    return bench.storage.children("file:" + folder).stream()
        .filter(file -> file.name().startsWith("part-"))
        .map(file -> bench.storage.read(file.location()).orElseThrow())
        .toList();
  }

  List<String> tableNames() {
    return IntStream.range(0, tables).mapToObj(i -> "t" + i).toList();
  }

  /** The number of rows, and a sum of their hashes, over all the tables as Iceberg reads them. */
  String fingerprint(Bench bench, Bench.Place place) {
    String all =
        tableNames().stream()
            .map(table -> "SELECT xxhash64(*) AS h FROM ice." + place.database() + "." + table)
            .collect(Collectors.joining(" UNION ALL "));
    return bench
        .spark()
        .sql("SELECT count(*), sum(CAST(h AS DECIMAL(38))) FROM (" + all + ")")
        .lines()
        .get(0);
  }

  long files() {
    return (long) tables * partitions * filesPerPartition;
  }

  long rows() {
    return ROWS_PER_FILE * files();
  }
}
