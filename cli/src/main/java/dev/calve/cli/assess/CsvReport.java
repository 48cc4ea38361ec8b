package dev.calve.cli.assess;

import dev.calve.cli.terminal.StatusText;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** The assessment for a spreadsheet: a row for each table. */
final class CsvReport {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@-]");

  private static final List<CsvColumn> COLUMNS =
      List.of(
          new CsvColumn("table", AssessedTable::name),
          new CsvColumn("owner", AssessedTable::owner),
          new CsvColumn("readiness", CsvReport::readiness),
          new CsvColumn("phase", t -> t.status().phase().label()),
          new CsvColumn("strategy", t -> t.plan().strategy().label()),
          new CsvColumn("partitions", t -> t.plan().partitions()),
          new CsvColumn("files", t -> t.plan().files()),
          new CsvColumn("bytes", t -> t.plan().bytes()),
          new CsvColumn("files_to_rewrite", t -> t.plan().filesToRewrite()),
          new CsvColumn("bytes_to_rewrite", t -> t.plan().bytesToRewrite()),
          new CsvColumn("last_write", AssessedTable::lastWrite),
          new CsvColumn("findings", t -> StatusText.codes(t.status())),
          new CsvColumn("messages", t -> joined(t.status(), Finding::message)),
          new CsvColumn("remedies", t -> joined(t.status(), Finding::remedy)),
          new CsvColumn("policy", AssessedTable::decision),
          new CsvColumn(
              "estimated_seconds", t -> Objects.toString(t.plan().estimatedSeconds(), "")),
          new CsvColumn("wave", t -> t.summary().wave() == null ? "" : t.summary().wave().label()));

  private record CsvColumn(String header, Function<AssessedTable, Object> cell) {}

  private CsvReport() {}

  static String text(List<AssessedTable> tables) {
    StringBuilder csv = new StringBuilder();
    row(csv, COLUMNS.stream().map(CsvColumn::header));
    tables.forEach(table -> row(csv, COLUMNS.stream().map(column -> column.cell().apply(table))));
    return csv.toString();
  }

  private static String readiness(AssessedTable table) {
    return table.status().phase() == Phase.FAILED ? "failed" : table.readiness().label();
  }

  private static String joined(TableStatus status, Function<Finding, String> part) {
    return status.findings().stream().map(part).distinct().collect(Collectors.joining(" | "));
  }

  private static void row(StringBuilder csv, Stream<?> cells) {
    Object[] inert =
        cells
            .map(String::valueOf)
            .map(cell -> FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell)
            .toArray();
    try {
      CSVFormat.RFC4180.printRecord(csv, inert);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
