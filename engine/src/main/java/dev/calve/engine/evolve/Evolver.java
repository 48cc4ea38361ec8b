package dev.calve.engine.evolve;

import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.evolve.PartitionTerm;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.storage.LiveFiles;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Carries out an evolve request on any Iceberg table: plans, checks, commits once, and then
 * rewrites old data.
 */
public record Evolver(SparkJobs jobs, Rewriter rewriter, Clock clock) {
  private static final int ATTEMPTS = 10;

  /** What an evolution would do, or did. */
  public record Result(EvolutionPlan plan, List<Finding> findings, String summary) {
    public TableStatus describe(TableStatus status) {
      return status.withEvolution(plan).adding(findings).withSummary(summary);
    }
  }

  /** What the caller knows about the table beyond its Iceberg metadata. */
  public interface Conditions {
    Conditions NONE = new Conditions() {};

    /** What stands against any change. It is asked only if there is one to make. */
    default List<Finding> blockers() {
      return List.of();
    }

    /** What a user should know before the table gets the target's schema and spec. */
    default List<Finding> warnings(TableMetadata base, TableMetadata target) {
      return List.of();
    }

    default void starting(Result planned) {}
  }

  /** Throws {@link BlockedException} if the request does not fit the table. */
  public Result run(TableOperations table, Request request, Conditions conditions) {
    if (request.evolution() == null) {
      throw CalveException.usage("The request names no change.");
    }
    try {
      return evolve(table, request, request.evolution().checked(), conditions);
    } catch (InvalidChangeException invalid) {
      throw new BlockedException(List.of(invalid.finding()));
    }
  }

  private Result evolve(
      TableOperations table, Request request, Evolution wanted, Conditions conditions) {
    PendingEvolution pending = prepare(table, wanted);
    List<Finding> findings =
        new ArrayList<>(Finding.accepting(pending.findings(), request.options().accept()));
    List<DataFile> misread =
        Finding.anyBlocks(findings) ? List.of() : MisreadOrcFiles.find(pending, table.io(), jobs);
    if (!misread.isEmpty() && !request.options().allowRewrite()) {
      findings.add(MisreadOrcFiles.finding(misread));
    }
    EvolutionPlan plan = plan(pending, wanted, misread, table.io());
    if (plan.hasWork()) {
      findings.addAll(conditions.blockers());
      findings.addAll(conditions.warnings(pending.base(), pending.target()));
    }
    if (Finding.anyBlocks(findings)) {
      throw new BlockedException(findings, null, plan);
    }
    if (!plan.hasWork() || request.dryRun()) {
      return new Result(
          plan,
          findings,
          sentence(
              plan.hasWork() ? "Would " + plan.describe() : "Nothing to change", plan.reason()));
    }

    conditions.starting(
        new Result(plan, List.of(), sentence("Going to " + plan.describe(), plan.reason())));
    Rewriter.Totals rewritten = Rewriter.Totals.NOTHING;
    if (!misread.isEmpty()) {
      rewritten = rewriter.rewrite(request.table(), table, misread);
      pending = prepare(table, wanted);
    }
    for (int attempt = 1; !commit(table, pending, wanted, attempt); attempt++) {
      pending = prepare(table, wanted);
      BlockedException.unlessAccepted(pending.findings(), request.options());
    }
    if (wanted.rewriteOldData()) {
      rewritten = rewritten.plus(rewriter.rewriteOldData(request.table(), table));
    }

    EvolutionPlan done =
        new EvolutionPlan(
            pending.changes(),
            pending.reason(),
            plan.partitionBy(),
            rewritten.files(),
            rewritten.bytes());
    String summary =
        sentence(
            done.hasWork() ? "Evolved: " + done.describe() : "Nothing to change", done.reason());
    if (rewritten.commits() > 0) {
      summary +=
          " Compared %s, in %s."
              .formatted(
                  Units.count(rewritten.rows(), "row"), Units.count(rewritten.commits(), "commit"));
    }
    return new Result(done, findings, summary);
  }

  private PendingEvolution prepare(TableOperations table, Evolution wanted) {
    return PendingEvolution.of(table.refresh(), table.io(), wanted, clock.instant());
  }

  /** False if another writer committed first. */
  private boolean commit(
      TableOperations table, PendingEvolution pending, Evolution wanted, int attempt) {
    if (pending.changes().isEmpty()) {
      return true;
    }
    String summary = sentence("Evolved: " + String.join("; ", pending.changes()), pending.reason());
    try {
      // The time is compared with snapshots' times, which Iceberg takes from the system's clock.
      table.commit(
          pending.base(), LastEvolution.stamp(pending.target(), wanted, summary, Instant.now()));
      return true;
    } catch (CommitFailedException e) {
      if (attempt == ATTEMPTS) {
        throw CalveException.unavailable(
            "Other writers committed first, %d times. Nothing was changed; ask again."
                .formatted(ATTEMPTS),
            e);
      }
      return false;
    }
  }

  private static EvolutionPlan plan(
      PendingEvolution pending, Evolution wanted, List<DataFile> misread, FileIO io) {
    Map<String, DataFile> rewritten = new HashMap<>();
    misread.forEach(file -> rewritten.put(file.location(), file));
    if (wanted.rewriteOldData()) {
      RewriteBatches.underOldSpecs(new LiveFiles(pending.target(), io))
          .forEach(file -> rewritten.put(file.location(), file));
    }
    List<String> spec = partitionBy(pending.target().spec());
    return new EvolutionPlan(
        pending.changes(),
        pending.reason(),
        spec,
        rewritten.size(),
        RewriteBatches.bytes(List.copyOf(rewritten.values())));
  }

  /** A spec in the words of {@code --partition-by}. */
  public static List<String> partitionBy(PartitionSpec spec) {
    return SpecEditor.terms(spec).stream().map(PartitionTerm::toString).toList();
  }

  private static String sentence(String what, @Nullable String reason) {
    return what + "." + (reason == null ? "" : " " + reason + ".");
  }
}
