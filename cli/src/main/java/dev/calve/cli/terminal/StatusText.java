package dev.calve.cli.terminal;

import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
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

  /** What a request came to: the phase, the summary and the findings. */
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

  /** The files' fate, and each column's type before and after. */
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
      TextTable columns = new TextTable().row("COLUMN", "HIVE", "ICEBERG");
      plan.columns().forEach(c -> columns.row(c.name(), c.hiveType(), c.icebergType()));
      lines.addAll(columns.lines(INDENT + INDENT));
    }
    return lines;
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
        "%sCompared %s in %s of %s, with %s. Checksum %s."
            .formatted(
                INDENT + INDENT,
                Units.count(evidence.rowsCompared(), "row"),
                Units.count(evidence.filesCompared(), "file"),
                Units.count(evidence.shapes(), "shape"),
                Units.count(evidence.filteredReads(), "filtered read"),
                evidence.checksum()));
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

  /** As in "12 tables: 10 converted, 2 blocked." */
  public static String tally(List<TableStatus> statuses) {
    Map<Phase, Integer> phases = new EnumMap<>(Phase.class);
    statuses.forEach(status -> phases.merge(status.phase(), 1, Integer::sum));
    return phases.entrySet().stream()
        .map(phase -> TextTable.number(phase.getValue()) + " " + phase.getKey().label())
        .collect(Collectors.joining(", ", Units.count(statuses.size(), "table") + ": ", "."));
  }

  public static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
