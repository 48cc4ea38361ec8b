package dev.calve.e2e.speed;

import dev.calve.sandbox.process.Folders;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** TPC-DS's store sales and their dimensions from Trino's generator, at scale 1. */
final class Tpcds {
  static final List<Table> TABLES =
      List.of(
          Table.STORE_SALES,
          Table.DATE_DIM,
          Table.TIME_DIM,
          Table.ITEM,
          Table.STORE,
          Table.CUSTOMER,
          Table.CUSTOMER_ADDRESS,
          Table.HOUSEHOLD_DEMOGRAPHICS);

  /** Each has rows of every day. */
  private static final int CHUNKS = 2;

  private Tpcds() {}

  /**
   * Twelve of its queries, by name. Their orders are completed, so that results can be compared.
   */
  static Map<String, String> queries() throws IOException {
    try (InputStream in = Tpcds.class.getResourceAsStream("tpcds.sql")) {
      Map<String, String> queries = new LinkedHashMap<>();
      Pattern.compile("-- (q\\d+)\n([^;]+);")
          .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .forEach(query -> queries.put(query.group(1), query.group(2)));
      return queries;
    }
  }

  /** Writes a table as text, and returns the statement that makes a view {@code text} of it. */
  static String generate(Table table, Path folder) {
    Folders.create(folder);
    IntStream.rangeClosed(1, CHUNKS)
        .parallel()
        .forEach(
            chunk -> {
              Session session =
                  Session.getDefaultSession()
                      .withTable(table)
                      .withParallelism(CHUNKS)
                      .withChunkNumber(chunk);
              try (Writer out = Files.newBufferedWriter(folder.resolve("part-" + chunk))) {
                for (List<List<String>> rows : Results.constructResults(table, session)) {
                  out.append(
                      rows.get(0).stream()
                          .map(value -> Objects.toString(value, ""))
                          .collect(Collectors.joining("|", "", "\n")));
                }
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    return "CREATE OR REPLACE TEMPORARY VIEW text (%s) USING csv OPTIONS (path 'file:%s', sep '|')"
        .formatted(
            Stream.of(table.getColumns())
                .map(column -> column.getName() + " " + type(column.getType()))
                .collect(Collectors.joining(", ")),
            folder);
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case INTEGER, IDENTIFIER -> "INT";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> "STRING";
    };
  }
}
