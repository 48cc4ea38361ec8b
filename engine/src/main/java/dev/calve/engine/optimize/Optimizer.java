package dev.calve.engine.optimize;

import dev.calve.core.status.Optimization;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.evolve.Rewriter;
import dev.calve.engine.evolve.SortOrderEditor;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import java.time.Clock;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * Carries out an optimize request on any Iceberg table. What is left to do follows from the table
 * alone, so a run that broke off is resumed by another.
 */
public record Optimizer(SparkJobs jobs, Rewriter rewriter, Clock clock, ProgressListener listener) {
  /** A partition of more files than a batch holds leaves a small file for each batch. */
  private static final int ROUNDS = 3;

  /** Reads manifests, and writes nothing. */
  public Optimization plan(TableOperations table, @Nullable String sortBy) {
    TableMetadata base = table.refresh();
    TableMetadata sorted = sortBy == null ? base : SortOrderEditor.edit(base, sortBy);
    CompactionPlanner.Compaction compaction = CompactionPlanner.plan(sorted, table.io());
    long deleteFiles =
        compaction.deletes().size() + (long) Manifests.danglingDeletes(base, table.io()).size();
    long manifests = Manifests.small(base, table.io()).size();
    Statistics statistics = new Statistics(base, table.io());
    boolean commits = !compaction.files().isEmpty() || deleteFiles > 0 || manifests > 0;
    return new Optimization(
        sorted.sortOrder().sameOrder(base.sortOrder()) ? null : sortBy,
        compaction.files().size(),
        compaction.bytes(),
        compaction.copies(),
        deleteFiles,
        manifests,
        commits || statistics.outdated() ? statistics.workload().bytes() : 0);
  }

  /** Returns what it did, which differs from the plan if writers were at work. */
  public Optimization run(
      TableName name, TableOperations operations, Optimization plan, Rewriter.Witness witness) {
    if (plan.sortBy() != null) {
      TableMetadata base = operations.refresh();
      operations.commit(base, SortOrderEditor.edit(base, plan.sortBy()));
    }
    Rewriter.Totals rewritten = Rewriter.Totals.NOTHING;
    for (int round = 0; round < ROUNDS; round++) {
      List<DataFile> files = CompactionPlanner.plan(operations.refresh(), operations.io()).files();
      if (files.isEmpty()) {
        break;
      }
      rewritten = rewritten.plus(rewriter.rewrite(name, operations, files, witness));
    }
    BaseTable table = new BaseTable(operations, name.toString());
    Manifests.removeDanglingDeletes(table);
    long manifests = Manifests.mergeSmall(table);
    long analyzed = finish(table);
    return new Optimization(
        plan.sortBy(),
        rewritten.files(),
        rewritten.bytes(),
        rewritten.copies(),
        plan.deleteFiles(),
        manifests,
        analyzed);
  }

  /** Commits the statistics and the time together, and returns the bytes that it read. */
  private long finish(BaseTable table) {
    Statistics statistics = new Statistics(table.operations().refresh(), table.io());
    Workload workload = statistics.outdated() ? statistics.workload() : new Workload(0, 0, 0);
    Transaction transaction = table.newTransaction();
    if (workload.files() > 0) {
      transaction
          .updateStatistics()
          .setStatistics(statistics.compute(jobs, workload, listener))
          .commit();
    }
    transaction.updateProperties().set(Optimization.PROPERTY, clock.instant().toString()).commit();
    transaction.commitTransaction();
    return workload.bytes();
  }
}
