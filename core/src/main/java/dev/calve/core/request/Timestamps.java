package dev.calve.core.request;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The Iceberg type for Hive's {@code TIMESTAMP}. */
public enum Timestamps {
  /** {@code timestamptz} where the files hold instants, {@code timestamp} elsewhere. */
  AUTO,
  TIMESTAMP,
  TIMESTAMPTZ;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
