package dev.calve.service.store;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Kind;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a conversion would meet. It is kept beside the status, whose phase and findings say only
 * what has happened to the table.
 *
 * @param failed whether the table could not be assessed
 * @param views those that read the table, of which a status may learn only at the next sweep
 */
public record Assessment(
    Instant at,
    boolean failed,
    @Nullable String summary,
    @Nullable Plan plan,
    List<Finding> findings,
    @Nullable List<TableName> views) {

  public static Assessment of(TableStatus result, Instant at) {
    return new Assessment(
        at,
        result.phase() == Phase.FAILED,
        result.summary(),
        result.plan(),
        result.findings(),
        result.views());
  }

  public static Assessment failure(String cause, Instant at) {
    return new Assessment(at, true, cause, null, List.of(TableStatus.failure(cause)), null);
  }

  /** Whether a table is a Hive table with no Iceberg side. */
  public static boolean appliesTo(TableStatus status) {
    return status.kind() == Kind.TABLE
        && status.format().equals("hive")
        && status.phase() != Phase.SHADOWING;
  }

  /** The status with these findings, unless it has a blocker that no assessment finds. */
  TableStatus complete(TableStatus status) {
    List<Code> found = findings.stream().map(Finding::code).toList();
    if (status.findings().stream().anyMatch(f -> f.blocks() && !found.contains(f.code()))) {
      return status;
    }
    return status
        .withPhase(failed ? Phase.FAILED : status.phase())
        .withPlan(plan)
        .withViews(status.views() == null ? views : status.views())
        .withFindings(findings);
  }
}
