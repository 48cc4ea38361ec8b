package dev.calve.core.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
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

  /** A column's type before and after. */
  public record ColumnPlan(String name, String hiveType, String icebergType) {}
}
