package dev.calve.cli.assess;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The assessment as one page that needs no other file. The template escapes every value. */
final class HtmlReport {
  private static final String TEMPLATE = "dev/calve/cli/assess/report.html";

  private HtmlReport() {}

  record Page(
      String scope,
      String time,
      String count,
      List<AssessedTable.Group> groups,
      WarehousePlan warehouse,
      boolean anyCause,
      List<Cause> causes,
      String clientsHeading,
      List<ClientSettings> clients) {}

  /** One code that blocks tables, and how much hangs on it. */
  record Cause(String code, String tables, String size, String remedy) {}

  static String text(
      String scope, Instant now, List<AssessedTable> tables, List<ClientSettings> clients) {
    List<Cause> causes = causes(tables);
    Page page =
        new Page(
            scope,
            StatusText.time(now),
            Units.count(tables.size(), "table"),
            AssessedTable.Group.of(tables),
            WarehousePlan.of(tables),
            !causes.isEmpty(),
            causes,
            ClientSettings.HEADING,
            clients);
    return new DefaultMustacheFactory()
        .compile(TEMPLATE)
        .execute(new StringWriter(), page)
        .toString();
  }

  private static List<Cause> causes(List<AssessedTable> tables) {
    Map<Code, Set<AssessedTable>> blocked = new EnumMap<>(Code.class);
    Map<Code, String> remedies = new EnumMap<>(Code.class);
    for (AssessedTable table : tables) {
      for (Finding finding : table.findings()) {
        if (finding.blocks()) {
          blocked.computeIfAbsent(finding.code(), code -> new HashSet<>()).add(table);
          remedies.merge(
              finding.code(),
              finding.remedy(),
              (a, b) -> a.equals(b) ? a : "See each table below.");
        }
      }
    }
    return blocked.entrySet().stream()
        .sorted(Comparator.comparingLong(cause -> -bytes(cause.getValue())))
        .map(
            cause ->
                new Cause(
                    cause.getKey().name(),
                    TextTable.number(cause.getValue().size()),
                    bytes(cause.getValue()) == 0 ? "" : Units.bytes(bytes(cause.getValue())),
                    remedies.getOrDefault(cause.getKey(), "")))
        .toList();
  }

  private static long bytes(Set<AssessedTable> tables) {
    return tables.stream().mapToLong(table -> table.plan().bytes()).sum();
  }
}
