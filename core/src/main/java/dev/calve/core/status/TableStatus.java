package dev.calve.core.status;

import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.explain.Explanation;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's status. The field names are public.
 *
 * @param format {@code hive} or {@code iceberg}: what the catalog entry is now
 * @param sequence rises with each change
 * @param summary one sentence on what was done or decided
 */
public record TableStatus(
    String catalog,
    TableName table,
    Phase phase,
    String format,
    boolean canRollBack,
    @Nullable String owner,
    long sequence,
    Instant updatedAt,
    List<Finding> findings,
    @Nullable String summary,
    @Nullable Plan plan,
    @Nullable Evidence evidence,
    List<HistoryEntry> history,
    @Nullable EvolutionPlan evolution,
    @Nullable Explanation explanation) {

  /** A table of which nothing is known but its entry. */
  public static TableStatus of(String catalog, HiveTable table, Instant now) {
    return new TableStatus(
        catalog,
        table.name(),
        table.iceberg() ? Phase.ICEBERG : Phase.HIVE,
        table.iceberg() ? "iceberg" : "hive",
        false,
        table.owner(),
        0,
        now,
        List.of(),
        null,
        null,
        null,
        List.of(),
        null,
        null);
  }

  /** A table that could not even be looked at, or whose work broke off. */
  public static TableStatus failed(String catalog, TableName table, String cause, Instant now) {
    return new TableStatus(
        catalog,
        table,
        Phase.FAILED,
        "hive",
        false,
        null,
        0,
        now,
        List.of(failure(cause)),
        cause,
        null,
        null,
        List.of(),
        null,
        null);
  }

  /** The finding that a failed table carries. */
  public static Finding failure(String cause) {
    return Finding.blocker(Code.FAILED, cause, "Remove the cause, then ask again.");
  }

  public TableStatus withPhase(Phase phase) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withFindings(List<Finding> findings) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withSummary(@Nullable String summary) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withPlan(@Nullable Plan plan) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withEvidence(@Nullable Evidence evidence) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withHistory(long sequence, Instant updatedAt, List<HistoryEntry> history) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withEvolution(@Nullable EvolutionPlan evolution) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withExplanation(@Nullable Explanation explanation) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }

  public TableStatus withRollBack(boolean canRollBack) {
    return new TableStatus(
        catalog,
        table,
        phase,
        format,
        canRollBack,
        owner,
        sequence,
        updatedAt,
        findings,
        summary,
        plan,
        evidence,
        history,
        evolution,
        explanation);
  }
}
