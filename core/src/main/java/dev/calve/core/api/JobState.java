package dev.calve.core.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a job stands, or a whole request. */
public enum JobState {
  RUNNING,
  QUEUED,
  FAILED,
  CANCELLED,
  BLOCKED,
  DONE;

  public boolean finished() {
    return this != RUNNING && this != QUEUED;
  }

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
