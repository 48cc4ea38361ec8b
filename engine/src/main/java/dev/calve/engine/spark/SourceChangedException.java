package dev.calve.engine.spark;

import dev.calve.core.CalveException;

/** A job failed because a writer changed a file under it. The request lists the table again. */
public final class SourceChangedException extends CalveException {
  private static final long serialVersionUID = 1L;

  public SourceChangedException(String message) {
    super(Kind.UNAVAILABLE, message, null);
  }
}
