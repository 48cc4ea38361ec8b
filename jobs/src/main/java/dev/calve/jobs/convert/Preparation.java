package dev.calve.jobs.convert;

import dev.calve.core.CalveException;
import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.JobContext;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.Site;
import dev.calve.jobs.Trouble;
import dev.calve.jobs.schema.TargetSchema;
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

  public static Conversion of(
      JobContext job,
      HiveTable table,
      Options options,
      boolean declaredTypesRule,
      @Nullable Schema earlier) {
    Site site = job.site();
    Source source = Source.of(table);
    if (SerDes.decidesColumns(source, declaredTypesRule)) {
      source = source.withColumns(reportedColumns(job, source));
    }
    if (source.columns().isEmpty()) {
      throw new Trouble(Code.INVALID_SCHEMA, "the table has no columns beside its partition keys")
          .refusal();
    }
    Optional<Finding> unsupported =
        DefinitionChecks.ofTypes(source).stream().filter(Finding::blocks).findFirst();
    if (unsupported.isPresent()) {
      throw new Trouble(unsupported.get().code(), unsupported.get().message()).refusal();
    }
    TargetSchema target;
    try {
      target = TargetSchema.of(source, options.timestamps(), earlier);
    } catch (IllegalArgumentException | ValidationException e) {
      throw new Trouble(Code.INVALID_SCHEMA, CalveException.describe(e)).refusal();
    }
    ZoneId zone = Objects.requireNonNullElse(options.sourceZone(), ZoneOffset.UTC);
    return new Conversion(
        site,
        source,
        options,
        target,
        SparkFormat.of(job::session, site, source, target.row(), zone));
  }

  private record Reported(List<Field> columns, @Nullable Trouble trouble) implements Serializable {}

  /** Asks the SerDe in a task, since only executors have the jars that a user adds. */
  private static List<Field> reportedColumns(JobContext job, Source source) {
    Site site = job.site();
    Reported reported =
        job.inTask(
            () -> {
              try {
                return new Reported(SerDes.columns(site, source), null);
              } catch (Refusal refusal) {
                return new Reported(List.of(), refusal.trouble());
              } catch (Exception e) {
                return new Reported(
                    List.of(),
                    new Trouble(
                        Code.INVALID_SCHEMA,
                        "its SerDe reports no columns: " + CalveException.describe(e)));
              }
            });
    if (reported.trouble() != null) {
      throw reported.trouble().refusal();
    }
    return reported.columns();
  }
}
