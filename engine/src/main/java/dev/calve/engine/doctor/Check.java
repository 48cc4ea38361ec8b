package dev.calve.engine.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.calve.core.CalveException;
import java.util.Locale;
import java.util.concurrent.Callable;

/** The result of one check. The component names are fields of {@code doctor --json}. */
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

  /**
   * Runs a check, which returns its message or throws. A failure's message ends with the advice.
   */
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
