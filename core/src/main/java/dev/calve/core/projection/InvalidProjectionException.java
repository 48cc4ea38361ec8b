package dev.calve.core.projection;

/** A projection that Athena would refuse, or that calve cannot follow. The message is a clause. */
public final class InvalidProjectionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  InvalidProjectionException(String cause) {
    super(cause);
  }
}
