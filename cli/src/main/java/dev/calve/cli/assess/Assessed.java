package dev.calve.cli.assess;

import dev.calve.core.Units;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * One table of an assessment. The plan is all zeros where the table's files were not looked at, and
 * the decision is empty where no policy was given.
 */
record Assessed(TableStatus status, Readiness readiness, Plan plan, String decision) {

  static List<Assessed> largestFirst(List<TableStatus> statuses, boolean withPolicy) {
    return statuses.stream()
        .map(
            s ->
                new Assessed(
                    s,
                    Readiness.of(s),
                    Objects.requireNonNullElse(s.plan(), Plan.NONE),
                    withPolicy ? Objects.requireNonNullElse(s.summary(), "") : ""))
        .sorted(
            Comparator.comparingLong((Assessed a) -> -a.plan.bytes()).thenComparing(Assessed::name))
        .toList();
  }

  String name() {
    return status.table().toString();
  }

  String owner() {
    return Objects.requireNonNullElse(status.owner(), "");
  }

  String time() {
    return plan.estimatedSeconds() == null ? "" : Units.span(plan.estimatedSeconds());
  }

  String lastWrite() {
    Instant lastWrite = plan.lastWrite();
    return lastWrite == null ? "" : LocalDate.ofInstant(lastWrite, ZoneOffset.UTC).toString();
  }

  /** The tables of one readiness. */
  record Group(Readiness readiness, List<Assessed> tables) {
    static List<Group> of(List<Assessed> tables) {
      return Arrays.stream(Readiness.values())
          .map(r -> new Group(r, tables.stream().filter(t -> t.readiness() == r).toList()))
          .filter(group -> !group.tables.isEmpty())
          .toList();
    }

    /** As in "3 GiB, of which 1 GiB to rewrite, about 2m 5s"; empty if nothing was measured. */
    String size() {
      long bytes = tables.stream().mapToLong(t -> t.plan().bytes()).sum();
      long rewrite = tables.stream().mapToLong(t -> t.plan().bytesToRewrite()).sum();
      long seconds =
          tables.stream()
              .map(t -> t.plan().estimatedSeconds())
              .filter(Objects::nonNull)
              .mapToLong(Long::longValue)
              .sum();
      return (bytes == 0 ? "" : Units.bytes(bytes))
          + (rewrite == 0 ? "" : ", of which %s to rewrite".formatted(Units.bytes(rewrite)))
          + (bytes == 0 || seconds == 0 ? "" : ", about " + Units.span(seconds));
    }
  }
}
