package dev.calve.service.events;

/** A record that cannot be understood. The message is the dead letter's reason. */
public final class UnreadableEventException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnreadableEventException(String reason) {
    super(reason, null, false, false);
  }
}
