package dev.calve.core.request;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The calendar of dates before 1582 in Parquet files whose footer does not name one. */
public enum Calendar {
  /** Not known: such a date blocks the table. */
  AUTO,
  /** As Hive 2 and Spark 2 wrote them. */
  JULIAN,
  GREGORIAN;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
