package dev.calve.sandbox.spark;

/**
 * Spark refused or failed a statement. The message holds its whole stack trace, causes included.
 */
public final class SqlFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  SqlFailure(String statement, String trace) {
    super(trace.lines().findFirst().orElse("") + "\nin: " + statement + "\n" + trace);
  }
}
