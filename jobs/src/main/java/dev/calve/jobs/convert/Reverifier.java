package dev.calve.jobs.convert;

import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.job.VerifyJob;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Partition;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.verify.FileChoice;
import dev.calve.jobs.verify.Verification;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** Runs a {@link VerifyJob}. */
public final class Reverifier {
  private Reverifier() {}

  public static VerifyJob.Result run(JobContext job, VerifyJob request) {
    TableMetadata metadata =
        TableMetadataParser.read(job.environment().storage().io(), request.staged().metadata());
    ConversionContext conversion =
        Preparation.of(
            job, request.table(), request.options(), request.readByAthena(), metadata.schema());
    Verification verification = new Verification(job, conversion);
    Verification.Outcome outcome = verification.run(request.staged(), Verification.Scope.ALL_FILES);
    Snapshot snapshot = metadata.snapshot(request.staged().snapshotId());
    // The first release left out such a table's subfolders. Any other file that calve would take
    // now is a late one, which the status reports.
    boolean recursive = conversion.source().fileOption("recursiveFileLookup").isPresent();
    long since = (recursive && snapshot != null) ? snapshot.timestampMillis() : Long.MIN_VALUE;
    ProblemCounts faults =
        outcome.faults().plus(fileChoice(job, conversion, request.staged(), since));
    List<Finding> findings = new ArrayList<>(FileFindings.of(faults, request.options()));
    DefinitionChecks.reservedColumns(conversion.source()).ifPresent(findings::add);
    return new VerifyJob.Result(verification.evidence(outcome, request.partitions()), findings);
  }

  /** Has the engine list every folder that files were taken from, or the table's only one. */
  private static ProblemCounts fileChoice(
      JobContext job, ConversionContext conversion, StagedMetadata staged, long listedAt) {
    Source source = conversion.source();
    if (source.symlinks()) {
      // The inventory does not say which folders held manifests.
      return new ProblemCounts();
    }
    long files = ListingDigest.filesOf(staged.listing());
    if (files == 0 && !source.partitioned()) {
      return job.inTask(() -> FileChoice.check(conversion, source.whole(), List.of(), listedAt));
    }
    return job.each(staged.inventory())
        .flatMap(page -> InventoryPages.read(conversion.storage(), page).iterator())
        .map(InventoryEntry::file)
        .grouped(SourceFile::folder, job.partsFor(files, 100, 5_000))
        .map(
            taken -> {
              SourceFile any = taken.get(0);
              return FileChoice.check(
                  conversion,
                  new Partition(any.partition(), any.folder(), any.layout(), Map.of()),
                  taken,
                  listedAt);
            })
        .sum(new ProblemCounts(), ProblemCounts::plus);
  }
}
