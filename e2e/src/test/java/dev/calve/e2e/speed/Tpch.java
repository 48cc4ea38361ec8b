package dev.calve.e2e.speed;

import dev.calve.sandbox.process.Folders;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** TPC-H's two large tables from Trino's generator, as Hive text tables. */
final class Tpch {
  static final double SCALE = Double.parseDouble(System.getProperty("calve.tpch.scale", "0.5"));

  /** Each holds a range of order keys, as the files of successive loads would. */
  private static final int FILES = 4;

  static final String LINEITEM =
      "l_orderkey BIGINT, l_partkey BIGINT, l_suppkey BIGINT, l_linenumber INT, l_quantity DECIMAL(12,2), "
          + "l_extendedprice DECIMAL(12,2), l_discount DECIMAL(12,2), l_tax DECIMAL(12,2), l_returnflag STRING, "
          + "l_linestatus STRING, l_shipdate DATE, l_commitdate DATE, l_receiptdate DATE, l_shipinstruct STRING, "
          + "l_shipmode STRING, l_comment STRING";
  static final String ORDERS =
      "o_orderkey BIGINT, o_custkey BIGINT, o_orderstatus STRING, o_totalprice DECIMAL(12,2), o_orderdate DATE, "
          + "o_orderpriority STRING, o_clerk STRING, o_shippriority INT, o_comment STRING";

  private Tpch() {}

  /** Writes a table's files, and returns their folder. */
  static String generate(Bench.Place place, String table) {
    Path folder = Folders.create(Path.of(URI.create(place.folder()).getPath(), table + "_text"));
    IntStream.rangeClosed(1, FILES)
        .parallel()
        .forEach(
            part -> {
              try (Writer out = Files.newBufferedWriter(folder.resolve("part-" + part))) {
                for (TpchEntity row :
                    TpchTable.getTable(table).createGenerator(SCALE, part, FILES)) {
                  out.append(row.toLine()).append('\n');
                }
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    return "file:" + folder;
  }

  static String createText(String name, String columns, String folder) {
    return "CREATE EXTERNAL TABLE %s (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' STORED AS TEXTFILE LOCATION '%s'"
        .formatted(name, columns, folder);
  }
}
