package dev.calve.service.events;

/** A record that cannot be understood. The message is the dead letter's reason. */
public final class UnreadableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnreadableException(String reason) {
    super(reason, null, false, false);
  }
}
