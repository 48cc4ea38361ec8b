package dev.calve.core.warehouse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The groups in which tables are best converted, the safest first. The labels are public. */
public enum Wave {
  COLD("Cold and ready", "No write for 7 days, nothing depends on them, and no data is copied."),
  COLD_REWRITE(
      "Cold, with a rewrite",
      "No write for 7 days, and nothing depends on them, but some files must be copied."),
  BUSY("Busy and ready", "Written within 7 days, so their writers must be ready for Iceberg."),
  BUSY_REWRITE(
      "Busy, with a rewrite",
      "Written within 7 days, so their writers must be ready for Iceberg, and some files must be copied."),
  DEPENDED_ON(
      "Depended on",
      "Views read them, or jobs use them that are not known to be ready for Iceberg.");

  private static final Duration COLD_AFTER = Duration.ofDays(7);

  private final String title;
  private final String reason;

  Wave(String title, String reason) {
    this.title = title;
    this.reason = reason;
  }

  /** Null for a table that cannot be converted now, or need not be. */
  static @Nullable Wave of(
      Readiness readiness, @Nullable Instant lastWrite, boolean dependedOn, Instant now) {
    if (readiness != Readiness.READY && readiness != Readiness.REWRITE) {
      return null;
    }
    if (dependedOn) {
      return DEPENDED_ON;
    }
    boolean busy = lastWrite != null && lastWrite.plus(COLD_AFTER).isAfter(now);
    if (readiness == Readiness.READY) {
      return busy ? BUSY : COLD;
    }
    return busy ? BUSY_REWRITE : COLD_REWRITE;
  }

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String title() {
    return title;
  }

  public String reason() {
    return reason;
  }
}
