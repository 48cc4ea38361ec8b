package dev.calve.jobs.worker;

import dev.calve.core.CalveException;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.DoctorJob;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.ExplainJob;
import dev.calve.core.job.ListJob;
import dev.calve.core.job.ProbeJob;
import dev.calve.core.job.RestoreJob;
import dev.calve.core.job.RewriteJob;
import dev.calve.core.job.SparkJob;
import dev.calve.core.job.StatisticsJob;
import dev.calve.core.job.VerifyJob;
import dev.calve.jobs.convert.Converter;
import dev.calve.jobs.convert.Relisting;
import dev.calve.jobs.convert.Reverifier;
import dev.calve.jobs.evolve.DistinctValues;
import dev.calve.jobs.evolve.Probe;
import dev.calve.jobs.evolve.Repartition;
import dev.calve.jobs.explain.Explain;
import dev.calve.jobs.restore.Restorer;
import dev.calve.jobs.runtime.JobContext;
import java.util.List;
import java.util.function.BiFunction;

/** Which code runs which job. */
final class Handlers {
  private record Handler<J extends SparkJob<R>, R>(
      Class<J> type, BiFunction<JobContext, J, R> code) {
    Object run(JobContext context, Envelope request) {
      return code.apply(context, request.open(type));
    }
  }

  private static final List<Handler<?, ?>> ALL =
      List.of(
          new Handler<>(ConvertJob.class, Converter::run),
          new Handler<>(DoctorJob.class, SelfTest::run),
          new Handler<>(ListJob.class, Relisting::run),
          new Handler<>(RestoreJob.class, Restorer::run),
          new Handler<>(VerifyJob.class, Reverifier::run),
          new Handler<>(RewriteJob.class, Repartition::run),
          new Handler<>(StatisticsJob.class, DistinctValues::run),
          new Handler<>(ProbeJob.class, Probe::run),
          new Handler<>(ExplainJob.class, Explain::run));

  private Handlers() {}

  static Object run(JobContext context, Envelope request) {
    return ALL.stream()
        .filter(handler -> handler.type().getSimpleName().equals(request.type()))
        .findFirst()
        .orElseThrow(
            () ->
                CalveException.failed(
                    "This worker knows no job '%s'. Use the job jar of the same calve release."
                        .formatted(request.type())))
        .run(context, request);
  }
}
