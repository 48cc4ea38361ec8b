package dev.calve.cli.assess;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Plan;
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
      List<Section> sections,
      boolean anyCause,
      List<Cause> causes,
      String clientsHeading,
      List<Client> clients) {}

  record Section(
      String id,
      String title,
      String meaning,
      String count,
      int weight,
      String size,
      List<Row> rows) {}

  record Row(
      String name,
      String owner,
      String partitions,
      String files,
      String size,
      String rewrite,
      String time,
      String lastWrite,
      String decision,
      List<Note> notes) {}

  record Note(String severity, String code, String message, String remedy) {}

  /** One code that blocks tables, and how much hangs on it. */
  record Cause(String code, String tables, String size, String remedy) {}

  record Client(String engine, String advice, boolean anySetting, List<String> settings) {}

  static String text(
      String scope, Instant now, List<Assessed> tables, List<ClientSettings> clients) {
    List<Cause> causes = causes(tables);
    Page page =
        new Page(
            scope,
            StatusText.time(now),
            Units.count(tables.size(), "table"),
            Assessed.Group.of(tables).stream().map(HtmlReport::section).toList(),
            !causes.isEmpty(),
            causes,
            ClientSettings.HEADING,
            clients.stream()
                .map(c -> new Client(c.engine(), c.advice(), !c.settings().isEmpty(), c.settings()))
                .toList());
    return new DefaultMustacheFactory()
        .compile(TEMPLATE)
        .execute(new StringWriter(), page)
        .toString();
  }

  private static Section section(Assessed.Group group) {
    Readiness readiness = group.readiness();
    int count = group.tables().size();
    return new Section(
        readiness.label(),
        readiness.title(),
        readiness.meaning(),
        TextTable.number(count),
        count,
        group.size(),
        group.tables().stream().map(HtmlReport::row).toList());
  }

  private static Row row(Assessed table) {
    Plan plan = table.plan();
    boolean measured = table.status().plan() != null;
    return new Row(
        table.name(),
        table.owner(),
        measured ? TextTable.number(plan.partitions()) : "",
        measured ? TextTable.number(plan.files()) : "",
        measured ? Units.bytes(plan.bytes()) : "",
        plan.bytesToRewrite() == 0 ? "" : Units.bytes(plan.bytesToRewrite()),
        table.time(),
        table.lastWrite(),
        table.decision(),
        table.status().findings().stream()
            .map(f -> new Note(f.severity().label(), f.code().name(), f.message(), f.remedy()))
            .toList());
  }

  private static List<Cause> causes(List<Assessed> tables) {
    Map<Code, Set<Assessed>> blocked = new EnumMap<>(Code.class);
    Map<Code, String> remedies = new EnumMap<>(Code.class);
    for (Assessed table : tables) {
      for (Finding finding : table.status().findings()) {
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

  private static long bytes(Set<Assessed> tables) {
    return tables.stream().mapToLong(table -> table.plan().bytes()).sum();
  }
}
