package dev.calve.engine.evolve;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;

/** A change that does not fit the table. None of its request is applied. */
final class InvalidChangeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Finding finding;

  InvalidChangeException(String message, String remedy) {
    super(message);
    this.finding = Finding.blocker(Code.INVALID_CHANGE, message, remedy);
  }

  Finding finding() {
    return finding;
  }
}
