package dev.calve.engine.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.calve.core.CalveException;
import java.util.Locale;
import java.util.concurrent.Callable;

/** What one check found. The field names are public. */
public record Check(String name, Outcome outcome, String message) {
  /** How a check ended. */
  public enum Outcome {
    OK,
    FAILED,
    SKIPPED;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Runs a check that returns what it saw, or throws. Advice follows a failure's own message. */
  public static Check run(String name, String advice, Callable<String> check) {
    try {
      return new Check(name, Outcome.OK, check.call());
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return new Check(
          name, Outcome.FAILED, CalveException.describe(e).replaceFirst("\\.?$", ". ") + advice);
    }
  }

  public static Check skipped(String name, String reason) {
    return new Check(name, Outcome.SKIPPED, reason);
  }
}
