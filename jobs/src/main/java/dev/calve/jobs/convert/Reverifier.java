package dev.calve.jobs.convert;

import dev.calve.core.job.VerifyJob;
import dev.calve.jobs.JobContext;
import dev.calve.jobs.verify.Verification;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadataParser;

/** Runs a {@link VerifyJob}. */
public final class Reverifier {
  private Reverifier() {}

  public static VerifyJob.Result run(JobContext job, VerifyJob request) {
    Schema schema =
        TableMetadataParser.read(job.site().storage().io(), request.mirror().metadata()).schema();
    Verification verification =
        new Verification(
            job,
            Preparation.of(
                job, request.table(), request.options(), request.declaredTypesRule(), schema));
    Verification.Outcome outcome = verification.run(request.mirror(), Verification.Scope.ALL_FILES);
    return new VerifyJob.Result(
        verification.evidence(outcome, request.partitions()),
        FileFindings.of(outcome.faults(), request.options()));
  }
}
