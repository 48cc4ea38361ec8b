package dev.calve.engine.convert;

import dev.calve.catalog.Entry;
import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.Blocked;
import dev.calve.engine.Waits;
import dev.calve.engine.Work;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Capture;
import dev.calve.engine.record.Home;
import dev.calve.engine.runner.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The plan that a conversion would follow. It writes nothing to the warehouse. */
public final class Assessment {
  private Assessment() {}

  public static TableStatus of(Work work, Entry entry, TableStatus status) {
    List<Finding> findings = new ArrayList<>(Preflight.check(work, entry));
    Home home = Home.of(entry.table(), work.options()).orElseThrow();

    String scratch = work.jobs().scratchFolder();
    ConvertJob.Result result;
    try {
      Partitions partitions =
          Partitions.of(work.catalog(), work.storage(), Source.of(entry.table()));
      Capture capture =
          Captures.take(
              work.storage(),
              entry,
              partitions,
              scratch,
              partition -> Preflight.requireApart(home, partition.location()));
      result =
          work.run(
              new ConvertJob(
                  entry.table(),
                  capture.partitions(),
                  work.options(),
                  work.declaredTypesRule(),
                  null,
                  null,
                  false,
                  false),
              new Workload(capture.partitionCount(), 0, 0));
    } finally {
      Waits.evenIfCancelled(() -> work.storage().delete(scratch));
    }
    findings.addAll(result.findings());
    Plan plan = result.plan();
    if (Finding.anyBlocks(findings)) {
      throw new Blocked(findings, plan);
    }
    Phase phase =
        Set.of(Phase.SHADOWING, Phase.ROLLED_BACK).contains(status.phase())
            ? status.phase()
            : Phase.HIVE;
    return status
        .withPhase(phase)
        .withPlan(plan)
        .withFindings(Finding.accepting(findings, Set.of()))
        .withSummary(
            "Would reference %s where they lie, and rewrite %s."
                .formatted(
                    Units.count(plan.files() - plan.filesToRewrite(), "file"),
                    plan.filesToRewrite() == 0
                        ? "none"
                        : plan.filesToRewrite() + " (" + Units.bytes(plan.bytesToRewrite()) + ")"));
  }
}
