package dev.calve.core.status;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.EngineTypes;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a conversion does, or did, with a table.
 *
 * @param estimatedSeconds how long it would take; only in an assessment
 */
public record Plan(
    Strategy strategy,
    long partitions,
    long files,
    long bytes,
    long filesToRewrite,
    long bytesToRewrite,
    @Nullable Instant lastWrite,
    List<ColumnPlan> columns,
    @Nullable Long estimatedSeconds) {

  /** For a table that was refused before its files were looked at. */
  public static final Plan NONE = new Plan(Strategy.NONE, 0, 0, 0, 0, 0, null, List.of(), null);

  /** This plan for further files, counted together with the plan for those before them. */
  public Plan after(Plan earlier) {
    long rewritten = Math.min(files, filesToRewrite + earlier.filesToRewrite);
    return new Plan(
        rewritten > 0 ? Strategy.REWRITE : strategy,
        partitions,
        files,
        bytes,
        rewritten,
        Math.min(bytes, bytesToRewrite + earlier.bytesToRewrite),
        lastWrite,
        columns,
        null);
  }

  /** Warns of the columns that Spark shows as TIMESTAMP before, and as TIMESTAMP_NTZ after. */
  public Optional<Finding> timestampWarning() {
    String names =
        columns.stream()
            .filter(ColumnPlan::losesZoneInSpark)
            .map(ColumnPlan::name)
            .collect(Collectors.joining(", "));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                Code.TIMESTAMP_NTZ,
                "In Spark, TIMESTAMP becomes TIMESTAMP_NTZ in %s. Functions such as unix_millis refuse that type, and comparing it with a TIMESTAMP gives other rows where the session's zone is not the JVM's."
                    .formatted(names),
                "To keep Spark's type and answers, convert with --timestamps timestamptz --allow-rewrite, and the zone of Spark's JVMs as --source-zone. Otherwise cast the column to TIMESTAMP in those queries."));
  }

  /** What becomes of the files. */
  public enum Strategy {
    /** Every file is referenced where it lies. */
    REFERENCE,
    /** Some or all files are copied into new ones. */
    REWRITE,
    /** The table cannot be converted as it is, even with rewriting. */
    NONE;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A column's type before and after, and how Spark and Trino then show it. */
  public record ColumnPlan(
      String name, String hiveType, String icebergType, String sparkType, String trinoType) {

    public ColumnPlan {
      // Older records lack these two.
      sparkType = Objects.requireNonNullElse(sparkType, EngineTypes.spark(icebergType));
      trinoType = Objects.requireNonNullElse(trinoType, EngineTypes.trino(icebergType));
    }

    public ColumnPlan(String name, String hiveType, String icebergType) {
      this(
          name,
          hiveType,
          icebergType,
          EngineTypes.spark(icebergType),
          EngineTypes.trino(icebergType));
    }

    /** Whether a TIMESTAMP in it becomes a TIMESTAMP_NTZ. */
    public boolean losesZoneInSpark() {
      return EngineTypes.count("timestamp_ntz", sparkType)
          > EngineTypes.count("timestamp_ntz", hiveType);
    }
  }
}
