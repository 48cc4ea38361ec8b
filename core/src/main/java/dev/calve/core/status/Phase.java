package dev.calve.core.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a table is on its way. */
public enum Phase {
  HIVE,
  QUEUED,
  CONVERTING,
  SHADOWING,
  CONVERTED,
  EVOLVING,
  FINALIZED,
  ROLLED_BACK,
  BLOCKED,
  FAILED,
  /** An Iceberg table that calve did not convert. */
  ICEBERG;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
