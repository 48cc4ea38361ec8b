package dev.calve.jobs.convert;

import dev.calve.core.CalveException;
import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.SerDes;
import dev.calve.jobs.source.SparkFormat;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/** Settles the table's columns and the result's schema, or says why there can be none. */
public final class Preparation {
  private Preparation() {}

  public static ConversionContext of(
      JobContext job,
      HiveTable table,
      Options options,
      boolean readByAthena,
      @Nullable Schema earlier) {
    WorkerEnvironment environment = job.environment();
    Source source = Source.of(table);
    if (SerDes.decidesColumns(source, readByAthena)) {
      source = source.withColumns(reportedColumns(job, source));
    }
    if (source.columns().isEmpty()) {
      throw new FileProblem(
              Code.INVALID_SCHEMA, "the table has no columns beside its partition keys")
          .rejection();
    }
    Optional<Finding> unsupported =
        DefinitionChecks.ofTypes(source).stream().filter(Finding::blocks).findFirst();
    if (unsupported.isPresent()) {
      throw new FileProblem(unsupported.get().code(), unsupported.get().message()).rejection();
    }
    TargetSchema target;
    try {
      target = TargetSchema.of(source, options.timestamps(), earlier);
    } catch (IllegalArgumentException | ValidationException e) {
      throw new FileProblem(Code.INVALID_SCHEMA, CalveException.describe(e)).rejection();
    }
    ZoneId zone = Objects.requireNonNullElse(options.sourceZone(), ZoneOffset.UTC);
    return new ConversionContext(
        environment,
        source,
        options,
        readByAthena,
        target,
        SparkFormat.of(job::session, environment, source, target.row(), zone));
  }

  private record Reported(List<Field> columns, @Nullable FileProblem problem)
      implements Serializable {}

  /** Asks the SerDe in a task, since only executors have the jars that a user adds. */
  private static List<Field> reportedColumns(JobContext job, Source source) {
    WorkerEnvironment environment = job.environment();
    Reported reported =
        job.inTask(
            () -> {
              try {
                return new Reported(SerDes.columns(environment, source), null);
              } catch (FileRejectedException rejection) {
                return new Reported(List.of(), rejection.problem());
              } catch (Exception e) {
                return new Reported(
                    List.of(),
                    new FileProblem(
                        Code.INVALID_SCHEMA,
                        "its SerDe reports no columns: " + CalveException.describe(e)));
              }
            });
    if (reported.problem() != null) {
      throw reported.problem().rejection();
    }
    return reported.columns();
  }
}
