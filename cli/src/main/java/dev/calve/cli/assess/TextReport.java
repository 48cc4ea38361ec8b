package dev.calve.cli.assess;

import static java.util.Objects.requireNonNull;

import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The assessment for a terminal. */
final class TextReport {
  private static final int NAMED = 10;

  private TextReport() {}

  /** The gravest first. A finding that many tables share word for word is shown once. */
  private static List<String> findings(List<AssessedTable> tables) {
    Map<Finding, List<String>> shared = new LinkedHashMap<>();
    for (AssessedTable table : tables) {
      table
          .findings()
          .forEach(f -> shared.computeIfAbsent(f, unused -> new ArrayList<>()).add(table.name()));
    }
    List<String> lines = new ArrayList<>();
    for (Finding finding : Finding.accepting(shared.keySet(), Set.of())) {
      lines.addAll(List.of("", String.join(", ", requireNonNull(shared.get(finding)))));
      lines.addAll(StatusText.findings(List.of(finding)));
    }
    return lines;
  }

  static List<String> lines(List<AssessedTable> tables, List<ClientSettings> clients) {
    TextTable overview =
        new TextTable()
            .alignRight(3, 4, 5, 6, 7)
            .row(
                "TABLE",
                "READINESS",
                "STRATEGY",
                "PARTITIONS",
                "FILES",
                "SIZE",
                "TO REWRITE",
                "TIME",
                "LAST WRITE");
    for (AssessedTable table : tables) {
      Plan plan = table.plan();
      if (table.status().plan() == null) {
        overview.row(table.name(), table.readiness().label(), "-", "-", "-", "-", "-");
      } else {
        overview.row(
            table.name(),
            table.readiness().label(),
            plan.strategy().label(),
            table.partitions(),
            table.files(),
            table.size(),
            Units.bytes(table.summary().bytesToRewrite()),
            table.time(),
            table.lastWrite());
      }
    }
    List<String> lines = overview.lines("");
    lines.addAll(findings(tables));
    TextTable decisions = new TextTable();
    tables.stream()
        .filter(table -> !table.decision().isEmpty())
        .forEach(table -> decisions.row(table.name(), table.decision()));
    if (!decisions.lines("").isEmpty()) {
      lines.addAll(List.of("", "What the policy would do now:"));
      lines.addAll(decisions.lines("  "));
    }
    lines.add("");
    lines.add(ClientSettings.HEADING + ":");
    for (ClientSettings client : clients) {
      lines.add("  " + client.engine() + ": " + client.advice());
      client.settings().forEach(setting -> lines.add("    " + setting));
    }
    lines.add("");
    TextTable totals = new TextTable();
    AssessedTable.Group.of(tables)
        .forEach(
            group ->
                totals.row(
                    group.readiness().title() + ":",
                    Units.count(group.tables().size(), "table"),
                    group.size()));
    lines.addAll(totals.lines(""));
    if (tables.size() > 1) {
      WarehousePlan plan = WarehousePlan.of(tables);
      plan.sheets().forEach(sheet -> lines.addAll(sheet(sheet)));
      plan.waves().forEach(wave -> lines.addAll(wave(wave)));
    }
    return lines;
  }

  private static List<String> sheet(WarehousePlan.Sheet sheet) {
    TextTable text =
        new TextTable()
            .alignRight(
                IntStream.rangeClosed(1, sheet.headers().size()).boxed().toArray(Integer[]::new))
            .row(
                Stream.concat(Stream.of(sheet.key()), sheet.headers().stream())
                    .map(header -> header.toUpperCase(Locale.ROOT))
                    .toArray(String[]::new));
    for (WarehousePlan.Sheet.Row row : sheet.rows()) {
      text.row(Stream.concat(Stream.of(row.name()), row.cells().stream()).toArray(String[]::new));
    }
    return Stream.concat(Stream.of(""), text.lines("").stream()).toList();
  }

  private static List<String> wave(WarehousePlan.WaveRow wave) {
    return List.of(
        "",
        wave.heading() + ". " + wave.figures(),
        "  " + wave.proposal().reason(),
        "  " + Units.some(wave.names(), NAMED));
  }
}
