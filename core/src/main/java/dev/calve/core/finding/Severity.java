package dev.calve.core.finding;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much a finding matters. Only a blocker stops work. */
public enum Severity {
  INFO,
  WARNING,
  BLOCKER;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
