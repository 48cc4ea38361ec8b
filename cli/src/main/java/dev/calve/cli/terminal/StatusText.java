package dev.calve.cli.terminal;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Client;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Kind;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The parts of a table's status, as lines of text. */
public final class StatusText {
  private static final String INDENT = "  ";

  private StatusText() {}

  /** A request's result: the phase, the summary and the findings. */
  public static List<String> outcome(TableStatus status) {
    List<String> lines = new ArrayList<>();
    String summary = status.summary();
    boolean repeated = status.findings().stream().anyMatch(f -> f.message().equals(summary));
    lines.add(
        status.table()
            + ": "
            + status.phase().label()
            + (summary == null || repeated ? "" : ". " + summary));
    lines.addAll(findings(status.findings()));
    return lines;
  }

  /** The same with only the blockers and these codes: the conversion's own warnings are no news. */
  public static List<String> outcomeWithBlockers(TableStatus status, Code... alsoShown) {
    return outcome(
        status.withFindings(
            status.findings().stream()
                .filter(finding -> finding.blocks() || List.of(alsoShown).contains(finding.code()))
                .toList()));
  }

  public static List<String> findings(List<Finding> findings) {
    List<String> lines = new ArrayList<>();
    for (Finding finding : findings) {
      lines.add(
          "%s%s %s: %s"
              .formatted(INDENT, finding.severity().label(), finding.code(), finding.message()));
      if (!finding.remedy().isBlank()) {
        lines.add(INDENT + INDENT + "Remedy: " + finding.remedy());
      }
    }
    return lines;
  }

  /** How many files are referenced or rewritten, and each column's type before and after. */
  public static List<String> plan(TableStatus status) {
    Plan plan = status.plan();
    if (plan == null) {
      return List.of();
    }
    String fate =
        switch (plan.strategy()) {
          case REFERENCE -> "reference every file where it lies";
          case REWRITE ->
              "rewrite %s (%s)"
                  .formatted(
                      Units.count(plan.filesToRewrite(), "file"),
                      Units.bytes(plan.bytesToRewrite()));
          case NONE -> "cannot be converted as it is";
        };
    List<String> lines = new ArrayList<>();
    lines.add(
        "%sPlan: %s, %s, %s; %s%s."
            .formatted(
                INDENT,
                Units.count(plan.partitions(), "partition"),
                Units.count(plan.files(), "file"),
                Units.bytes(plan.bytes()),
                fate,
                plan.estimatedSeconds() == null
                    ? ""
                    : "; about " + Units.span(plan.estimatedSeconds())));
    if (!plan.columns().isEmpty()) {
      TextTable columns = new TextTable().row("COLUMN", "HIVE", "ICEBERG", "SPARK", "TRINO");
      plan.columns()
          .forEach(
              c ->
                  columns.row(
                      c.name(), c.hiveType(), c.icebergType(), c.sparkType(), c.trinoType()));
      lines.addAll(columns.lines(INDENT + INDENT));
    }
    lines.addAll(views(status));
    return lines;
  }

  private static List<String> views(TableStatus status) {
    return status.views() == null
        ? List.of()
        : List.of(
            status.views().stream()
                .map(TableName::toString)
                .collect(Collectors.joining(", ", INDENT + "Views: ", ".")));
  }

  private static List<String> clients(TableStatus status) {
    if (status.clients() == null) {
      return List.of();
    }
    if (status.clients().isEmpty()) {
      return List.of(INDENT + "Readers and writers: none has been seen.");
    }
    TextTable clients = new TextTable().row("JOB", "ROLE", "LAST SEEN", "READY FOR ICEBERG");
    for (Client client : status.clients()) {
      clients.row(
          client.namespace() + "/" + client.job(),
          client.role().label(),
          time(client.lastSeen()),
          client.ready().label() + ". " + client.reason());
    }
    List<String> lines = new ArrayList<>(List.of(INDENT + "Readers and writers:"));
    lines.addAll(clients.lines(INDENT + INDENT));
    return lines;
  }

  private static String mirror(MirrorStatus mirror) {
    return "%sMirror: %s, %s."
        .formatted(
            INDENT,
            mirror.table(),
            mirror.behindSince() == null
                ? "up to date"
                : "behind since %s (%s)"
                    .formatted(time(mirror.behindSince()), Units.span(mirror.lagSeconds())));
  }

  public static List<String> evidence(TableStatus status) {
    Evidence evidence = status.evidence();
    if (evidence == null) {
      return List.of();
    }
    return List.of(
        "%sVerified (%s) at %s: %s in %s and %s accounted for."
            .formatted(
                INDENT,
                evidence.level().label(),
                time(evidence.verifiedAt()),
                Units.count(evidence.rows(), "row"),
                Units.count(evidence.files(), "file"),
                Units.count(evidence.partitions(), "partition")),
        "%sCompared %s in %s of %s, with %s. Checksum %s.%s"
            .formatted(
                INDENT + INDENT,
                Units.count(evidence.rowsCompared(), "row"),
                Units.count(evidence.filesCompared(), "file"),
                Units.count(evidence.shapes(), "shape"),
                Units.count(evidence.filteredReads(), "filtered read"),
                evidence.checksum(),
                evidence.readers().isEmpty()
                    ? ""
                    : " The source was read by: " + String.join("; ", evidence.readers()) + "."));
  }

  /** All that is known of a table, but for its columns. */
  public static List<String> full(TableStatus status) {
    List<String> lines = outcome(status);
    lines.add(
        "%sFormat: %s. Owner: %s. Can roll back: %s."
            .formatted(
                INDENT,
                status.format(),
                Objects.requireNonNullElse(status.owner(), "none"),
                status.canRollBack() ? "yes" : "no"));
    lines.addAll(views(status));
    if (status.mirror() != null) {
      lines.add(mirror(status.mirror()));
    }
    lines.addAll(clients(status));
    lines.addAll(evidence(status));
    if (!status.history().isEmpty()) {
      TextTable history = new TextTable();
      status.history().forEach(h -> history.row(time(h.at()), h.phase().label(), h.message()));
      lines.add(INDENT + "History:");
      lines.addAll(history.lines(INDENT + INDENT));
    }
    return lines;
  }

  /** The codes of a table's findings, each once. */
  public static String codes(TableStatus status) {
    return status.findings().stream()
        .map(f -> f.code().name())
        .distinct()
        .collect(Collectors.joining(" "));
  }

  /** As in "12 tables: 10 converted, 1 blocked, 1 view." */
  public static String tally(List<TableStatus> statuses) {
    Map<Phase, Integer> phases = new EnumMap<>(Phase.class);
    Map<Kind, Integer> others = new EnumMap<>(Kind.class);
    for (TableStatus status : statuses) {
      if (status.kind() == Kind.TABLE) {
        phases.merge(status.phase(), 1, Integer::sum);
      } else {
        others.merge(status.kind(), 1, Integer::sum);
      }
    }
    List<String> parts = new ArrayList<>();
    phases.forEach((phase, count) -> parts.add(TextTable.number(count) + " " + phase.label()));
    others.forEach((kind, count) -> parts.add(Units.count(count, kind.label())));
    return Units.count(statuses.size(), "table") + ": " + String.join(", ", parts) + ".";
  }

  public static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
