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
import java.util.Map;
import java.util.Set;

/** The assessment for a terminal. */
final class TextReport {
  private TextReport() {}

  /** The gravest first. A finding that many tables share word for word is shown once. */
  private static List<String> findings(List<Assessed> tables) {
    Map<Finding, List<String>> shared = new LinkedHashMap<>();
    for (Assessed table : tables) {
      table
          .status()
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

  static List<String> lines(List<Assessed> tables, List<ClientSettings> clients) {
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
    for (Assessed table : tables) {
      Plan plan = table.plan();
      if (table.status().plan() == null) {
        overview.row(table.name(), table.readiness().label(), "-", "-", "-", "-", "-");
      } else {
        overview.row(
            table.name(),
            table.readiness().label(),
            plan.strategy().label(),
            TextTable.number(plan.partitions()),
            TextTable.number(plan.files()),
            Units.bytes(plan.bytes()),
            Units.bytes(plan.bytesToRewrite()),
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
    Assessed.Group.of(tables)
        .forEach(
            group ->
                totals.row(
                    group.readiness().title() + ":",
                    Units.count(group.tables().size(), "table"),
                    group.size()));
    lines.addAll(totals.lines(""));
    return lines;
  }
}
