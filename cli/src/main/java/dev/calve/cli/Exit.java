package dev.calve.cli;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;

/** The exit statuses, from the mildest outcome to the gravest. */
public enum Exit {
  DONE(0),
  BLOCKED(3),
  FAILED(1),
  USAGE(2);

  private final int status;

  Exit(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }

  public static Exit of(Throwable failure) {
    return failure instanceof CalveException e && e.kind() == CalveException.Kind.USAGE
        ? USAGE
        : FAILED;
  }

  /** What the status that a request ended with means for the caller. */
  public static Exit of(TableStatus result) {
    if (result.phase() == Phase.FAILED) {
      return FAILED;
    }
    return result.phase() == Phase.BLOCKED || Finding.anyBlocks(result.findings()) ? BLOCKED : DONE;
  }
}
