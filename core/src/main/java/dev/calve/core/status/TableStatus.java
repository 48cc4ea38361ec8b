package dev.calve.core.status;

import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.explain.Explanation;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's status. The field names are public.
 *
 * @param format {@code hive} or {@code iceberg}: what the catalog entry is now
 * @param sequence rises with each change
 * @param summary one sentence on what was done or decided
 * @param views those that read the table, also through others, if there are any
 * @param clients the jobs that read or write it, where a service follows their lineage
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
    @Nullable Explanation explanation,
    @Nullable List<TableName> views,
    @Nullable MirrorStatus mirror,
    Kind kind,
    @Nullable List<Client> clients,
    @Nullable Optimization optimization,
    @Nullable Reclaimed reclaimed) {

  public TableStatus {
    // Statuses that the first release stored have none.
    kind = Objects.requireNonNullElse(kind, Kind.TABLE);
  }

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
        null,
        null,
        null,
        Kind.of(table),
        null,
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
        null,
        null,
        null,
        Kind.TABLE,
        null,
        null,
        null);
  }

  /** The finding that a failed table carries. */
  public static Finding failure(String cause) {
    return Finding.blocker(Code.FAILED, cause, "Remove the cause, then ask again.");
  }

  public TableStatus withPhase(Phase phase) {
    return with(copy -> copy.phase = phase);
  }

  public TableStatus withFindings(List<Finding> findings) {
    return with(copy -> copy.findings = findings);
  }

  public TableStatus withSummary(@Nullable String summary) {
    return with(copy -> copy.summary = summary);
  }

  public TableStatus withPlan(@Nullable Plan plan) {
    return with(copy -> copy.plan = plan);
  }

  public TableStatus withEvidence(@Nullable Evidence evidence) {
    return with(copy -> copy.evidence = evidence);
  }

  public TableStatus withHistory(long sequence, Instant updatedAt, List<HistoryEntry> history) {
    return with(
        copy -> {
          copy.sequence = sequence;
          copy.updatedAt = updatedAt;
          copy.history = history;
        });
  }

  public TableStatus withEvolution(@Nullable EvolutionPlan evolution) {
    return with(copy -> copy.evolution = evolution);
  }

  public TableStatus withExplanation(@Nullable Explanation explanation) {
    return with(copy -> copy.explanation = explanation);
  }

  public TableStatus withViews(@Nullable List<TableName> views) {
    return with(copy -> copy.views = views == null || views.isEmpty() ? null : views);
  }

  public TableStatus withMirror(@Nullable MirrorStatus mirror) {
    return with(copy -> copy.mirror = mirror);
  }

  public TableStatus withKind(Kind kind) {
    return with(copy -> copy.kind = kind);
  }

  public TableStatus withClients(@Nullable List<Client> clients) {
    return with(copy -> copy.clients = clients);
  }

  public TableStatus withOptimization(Optimization optimization) {
    return with(copy -> copy.optimization = optimization);
  }

  public TableStatus withReclaimed(Reclaimed reclaimed) {
    return with(copy -> copy.reclaimed = reclaimed);
  }

  public TableStatus withRollBack(boolean canRollBack) {
    return with(copy -> copy.canRollBack = canRollBack);
  }

  /** With a request's own findings, each in place of those that have its code. */
  public TableStatus adding(List<Finding> fresh) {
    Stream<Finding> others =
        findings.stream()
            .filter(known -> fresh.stream().noneMatch(finding -> finding.code() == known.code()));
    return withFindings(
        Finding.accepting(Stream.concat(fresh.stream(), others).toList(), Set.of()));
  }

  private TableStatus with(Consumer<Copy> change) {
    Copy copy = new Copy();
    change.accept(copy);
    return copy.status();
  }

  /** The components that a status can be given anew. */
  private final class Copy {
    Phase phase = phase();
    boolean canRollBack = canRollBack();
    long sequence = sequence();
    Instant updatedAt = updatedAt();
    List<Finding> findings = findings();
    @Nullable String summary = summary();
    @Nullable Plan plan = plan();
    @Nullable Evidence evidence = evidence();
    List<HistoryEntry> history = history();
    @Nullable EvolutionPlan evolution = evolution();
    @Nullable Explanation explanation = explanation();
    @Nullable List<TableName> views = views();
    @Nullable MirrorStatus mirror = mirror();
    Kind kind = kind();
    @Nullable List<Client> clients = clients();
    @Nullable Optimization optimization = optimization();
    @Nullable Reclaimed reclaimed = reclaimed();

    TableStatus status() {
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
          explanation,
          views,
          mirror,
          kind,
          clients,
          optimization,
          reclaimed);
    }
  }
}
