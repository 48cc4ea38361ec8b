package dev.calve.cli.assess;

import dev.calve.cli.terminal.StatusText;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;

/** The assessment for a spreadsheet: a row for each table. */
final class CsvReport {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@-]");

  private CsvReport() {}

  static String text(List<Assessed> tables) {
    StringBuilder csv = new StringBuilder();
    row(
        csv,
        "table",
        "owner",
        "readiness",
        "phase",
        "strategy",
        "partitions",
        "files",
        "bytes",
        "files_to_rewrite",
        "bytes_to_rewrite",
        "last_write",
        "findings",
        "messages",
        "remedies",
        "policy",
        "estimated_seconds");
    for (Assessed table : tables) {
      Plan plan = table.plan();
      TableStatus status = table.status();
      row(
          csv,
          table.name(),
          table.owner(),
          table.readiness().label(),
          status.phase().label(),
          plan.strategy().label(),
          plan.partitions(),
          plan.files(),
          plan.bytes(),
          plan.filesToRewrite(),
          plan.bytesToRewrite(),
          table.lastWrite(),
          StatusText.codes(status),
          joined(status, Finding::message),
          joined(status, Finding::remedy),
          table.decision(),
          Objects.toString(plan.estimatedSeconds(), ""));
    }
    return csv.toString();
  }

  private static String joined(TableStatus status, Function<Finding, String> part) {
    return status.findings().stream().map(part).distinct().collect(Collectors.joining(" | "));
  }

  private static void row(StringBuilder csv, Object... cells) {
    Object[] inert =
        Arrays.stream(cells)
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
