package dev.calve.cli.command;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;

/** The exit statuses, from the mildest outcome to the gravest. */
public enum ExitStatus {
  DONE(0),
  BLOCKED(3),
  FAILED(1),
  USAGE(2);

  private final int status;

  ExitStatus(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }

  public static ExitStatus of(Throwable failure) {
    return failure instanceof CalveException e && e.kind() == CalveException.Kind.USAGE
        ? USAGE
        : FAILED;
  }

  /** The exit status for a table's status at the end of a request. */
  public static ExitStatus of(TableStatus result) {
    if (result.phase() == Phase.FAILED) {
      return FAILED;
    }
    return result.phase() == Phase.BLOCKED || Finding.anyBlocks(result.findings()) ? BLOCKED : DONE;
  }
}
