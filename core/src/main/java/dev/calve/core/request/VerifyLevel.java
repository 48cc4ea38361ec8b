package dev.calve.core.request;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How many files have their content compared. */
public enum VerifyLevel {
  SAMPLE,
  FULL;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
