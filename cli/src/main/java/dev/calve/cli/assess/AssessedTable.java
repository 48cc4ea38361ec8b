package dev.calve.cli.assess;

import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.TableSummary;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * One table of an assessment. The plan is all zeros where the table's files were not looked at, and
 * the decision is empty where no policy was given. report.html reads the methods by their names.
 */
record AssessedTable(TableStatus status, TableSummary summary, Plan plan, String decision) {

  static List<AssessedTable> largestFirst(
      List<TableStatus> statuses, boolean withPolicy, Instant now) {
    return statuses.stream()
        .map(
            s ->
                new AssessedTable(
                    s,
                    TableSummary.of(s, now),
                    Objects.requireNonNullElse(s.plan(), Plan.NONE),
                    withPolicy ? Objects.requireNonNullElse(s.summary(), "") : ""))
        .sorted(
            Comparator.comparingLong((AssessedTable a) -> -a.plan.bytes())
                .thenComparing(AssessedTable::name))
        .toList();
  }

  Readiness readiness() {
    return summary.readiness();
  }

  /** A report lists views as such, so the finding that says so would only be noise. */
  List<Finding> findings() {
    return readiness().counts() ? status.findings() : List.of();
  }

  String name() {
    return status.table().toString();
  }

  String owner() {
    return Objects.requireNonNullElse(status.owner(), "");
  }

  String partitions() {
    return status.plan() == null ? "" : TextTable.number(plan.partitions());
  }

  String files() {
    return status.plan() == null ? "" : TextTable.number(plan.files());
  }

  String size() {
    return status.plan() == null ? "" : Units.bytes(plan.bytes());
  }

  String toRewrite() {
    return summary.bytesToRewrite() == 0 ? "" : Units.bytes(summary.bytesToRewrite());
  }

  String time() {
    return plan.estimatedSeconds() == null ? "" : Units.span(plan.estimatedSeconds());
  }

  String lastWrite() {
    Instant lastWrite = plan.lastWrite();
    return lastWrite == null ? "" : LocalDate.ofInstant(lastWrite, ZoneOffset.UTC).toString();
  }

  /** The tables of one readiness. */
  record Group(Readiness readiness, List<AssessedTable> tables) {
    static List<Group> of(List<AssessedTable> tables) {
      return Arrays.stream(Readiness.values())
          .map(r -> new Group(r, tables.stream().filter(t -> t.readiness() == r).toList()))
          .filter(group -> !group.tables.isEmpty())
          .toList();
    }

    int weight() {
      return tables.size();
    }

    String count() {
      return TextTable.number(tables.size());
    }

    /** As in "3 GiB, of which 1 GiB to rewrite, about 2m 5s"; empty if nothing was measured. */
    String size() {
      long bytes = tables.stream().mapToLong(t -> t.plan().bytes()).sum();
      long rewrite = tables.stream().mapToLong(t -> t.summary().bytesToRewrite()).sum();
      long seconds = tables.stream().mapToLong(t -> t.summary().estimatedSeconds()).sum();
      return (bytes == 0 ? "" : Units.bytes(bytes))
          + (rewrite == 0 ? "" : ", of which %s to rewrite".formatted(Units.bytes(rewrite)))
          + (bytes == 0 || seconds == 0 ? "" : ", about " + Units.span(seconds));
    }
  }
}
