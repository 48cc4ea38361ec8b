package dev.calve.core.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a conversion does, or did, with a table. */
public record Plan(
    Strategy strategy,
    long partitions,
    long files,
    long bytes,
    long filesToRewrite,
    long bytesToRewrite,
    @Nullable Instant lastWrite,
    List<ColumnPlan> columns) {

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
