package dev.calve.engine.steps.convert;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Waits;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.record.Capture;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.views.ViewReport;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** {@code assess}, and a conversion's dry run: its plan. It writes nothing to the warehouse. */
public record Assessment(
    SourceCatalog catalog,
    Storage storage,
    SparkJobs jobs,
    Clock clock,
    ProgressListener listener,
    Preflight preflight,
    ViewReport views) {

  public Outcome run(Observed table, Request request) {
    List<Finding> findings = new ArrayList<>(preflight.check(table, request));
    ConvertJob.Result result = inspect(table, request.options());
    findings.addAll(result.findings());
    Plan plan = result.plan();
    plan.timestampWarning().ifPresent(findings::add);
    Source source = Source.of(table.entry().table());
    if (Finding.anyBlocks(findings)) {
      throw new BlockedException(findings, plan, null);
    }
    String summary =
        "Would reference %s where they lie, and rewrite %s."
            .formatted(
                Units.count(plan.files() - plan.filesToRewrite(), "file"),
                plan.filesToRewrite() == 0
                    ? "none"
                    : plan.filesToRewrite() + " (" + Units.bytes(plan.bytesToRewrite()) + ")");
    return new Outcome.Answer(
        status ->
            views.planned(
                status
                    .withPhase(table.state().phaseWhenAssessed())
                    .withPlan(plan)
                    .withFindings(Finding.accepting(findings, Set.of()))
                    .withSummary(summary),
                source,
                plan),
        false);
  }

  private ConvertJob.Result inspect(Observed table, Options options) {
    HiveTable hive = table.entry().table();
    String scratch = jobs.scratchFolder();
    try {
      Capture capture =
          Partitions.of(catalog, storage, Source.of(hive))
              .checking(
                  partition ->
                      Preflight.requireApart(table.record().location(), partition.location()))
              .capture(storage, scratch, table.entry(), clock.instant());
      return jobs.run(
          new ConvertJob(
              hive,
              capture.partitions(),
              options,
              catalog.readByAthena(),
              null,
              null,
              ConvertJob.Stage.WHOLE),
          new Workload(capture.partitionCount(), 0, 0),
          listener);
    } finally {
      Waits.evenIfCancelled(() -> storage.delete(scratch));
    }
  }
}
