package dev.calve.engine.steps.optimize;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.status.Optimization;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.evolve.Rewriter;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.optimize.Optimizer;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableOperations;

/** An optimization, with what the way back of a converted table adds to it. */
public record OptimizeStep(CommitGate gate, Storage storage, Watch watch, Optimizer optimizer) {

  public Outcome run(Observed table, Request request) {
    TableOperations operations = gate.operations(table.entry().table());
    Optimization plan = optimizer.plan(operations, request.sortBy());
    if (!plan.hasWork()) {
      return answer(plan, "Already optimized: nothing to do.");
    }
    Optional<ConvertedTable> watched = table.foundConversion().filter(found -> !found.finalized());
    watched.ifPresent(found -> requireWayBack(found, request));
    if (request.dryRun()) {
      return answer(plan, "Would %s.".formatted(plan.describe()));
    }
    Optimization done =
        optimizer.run(
            table.name(),
            operations,
            plan,
            watched
                .<Rewriter.Witness>map(found -> new CompactionNotes(storage, found))
                .orElse(Rewriter.Witness.NONE));
    return answer(done, "Optimized: %s.".formatted(done.describe()));
  }

  /** A rewrite would hide late or missing files from a sync, and doubled rows from the watch. */
  private void requireWayBack(ConvertedTable table, Request request) {
    if (table.build().capture().source().bucketed()) {
      throw BlockedException.by(
          Code.CANNOT_ROLL_BACK,
          "The Hive table was bucketed, and a rollback cannot write buckets from optimized files.",
          "Run calve finalize first.");
    }
    List<Finding> blockers = new ArrayList<>();
    for (Finding finding : watch.findings(table)) {
      if (finding.blocks() || finding.code() == Code.PARTITION_DOUBLED) {
        blockers.add(Finding.blocker(finding.code(), finding.message(), finding.remedy()));
      }
    }
    BlockedException.unlessAccepted(blockers, request.options());
  }

  private static Outcome answer(Optimization optimization, String summary) {
    return new Outcome.Answer(
        status -> status.withOptimization(optimization).withSummary(summary), false);
  }
}
