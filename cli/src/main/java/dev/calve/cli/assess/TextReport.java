package dev.calve.cli.assess;

import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.status.Plan;
import java.util.List;

/** The assessment for a terminal. */
final class TextReport {
  private TextReport() {}

  static List<String> lines(List<Assessed> tables, List<ClientSettings> clients) {
    TextTable overview =
        new TextTable()
            .alignRight(3, 4, 5, 6)
            .row(
                "TABLE",
                "READINESS",
                "STRATEGY",
                "PARTITIONS",
                "FILES",
                "SIZE",
                "TO REWRITE",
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
            table.lastWrite());
      }
    }
    List<String> lines = overview.lines("");
    for (Assessed table : tables) {
      if (!table.status().findings().isEmpty() && table.readiness() != Readiness.FAILED) {
        lines.add("");
        lines.add(table.name());
        lines.addAll(StatusText.findings(table.status()));
      }
    }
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
