package dev.calve.engine.lifecycle;

import dev.calve.core.finding.Finding;
import dev.calve.core.job.Mirror;
import dev.calve.core.job.VerifyJob;
import dev.calve.core.request.Options;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.Replay;
import dev.calve.engine.record.Build;
import dev.calve.engine.runner.Workload;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/** {@code verify}: the comparison again, against the files as calve took them in. */
final class Reverification {
  private Reverification() {}

  static TableStatus of(Work work, Build build, TableMetadata live, TableStatus status) {
    Mirror mirror = build.mirror();
    // The live metadata is checked for as long as it holds that snapshot, in that schema and
    // layout.
    TableMetadata staged = Replay.mirror(work.storage(), build);
    if (live.snapshot(mirror.snapshotId()) != null
        && live.schema().sameSchema(staged.schema())
        && live.spec().equals(staged.spec())) {
      mirror =
          new Mirror(
              live.metadataFileLocation(),
              mirror.snapshotId(),
              mirror.inventory(),
              mirror.listing(),
              mirror.spareColumns(),
              mirror.unmappedNames());
    }
    Options used = build.options();
    Options options =
        new Options(
            used.allowRewrite(),
            work.options().verify(),
            used.accept(),
            used.timestamps(),
            used.sourceZone(),
            used.calendar(),
            used.root());
    Plan plan = build.plan();
    VerifyJob.Result result =
        work.run(
            new VerifyJob(
                build.capture().entry().table(),
                options,
                work.declaredTypesRule(),
                mirror,
                plan.partitions()),
            new Workload(plan.partitions(), plan.files(), plan.bytes()));
    List<Finding> findings =
        Stream.concat(result.findings().stream(), status.findings().stream()).toList();
    return status
        .withEvidence(result.evidence())
        .withFindings(Finding.accepting(findings, Set.of()))
        .withSummary(
            result.findings().isEmpty()
                ? "Verified: source and result agree."
                : "Source and result differ.");
  }
}
