package dev.calve.core;

import org.jspecify.annotations.Nullable;

/** A failure whose message is complete enough to show to a user without a stack trace. */
public class CalveException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What the caller can do about it. */
  public enum Kind {
    /** The request itself is wrong. */
    USAGE,
    /** The table or database does not exist. */
    NOT_FOUND,
    /** A server did not answer; the same request may succeed later. */
    UNAVAILABLE,
    /** Anything else. */
    FAILED
  }

  private final Kind kind;

  public CalveException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static CalveException usage(String message) {
    return new CalveException(Kind.USAGE, message, null);
  }

  public static CalveException notFound(String message) {
    return new CalveException(Kind.NOT_FOUND, message, null);
  }

  public static CalveException unavailable(String message, @Nullable Throwable cause) {
    return new CalveException(Kind.UNAVAILABLE, message, cause);
  }

  public static CalveException failed(String message) {
    return new CalveException(Kind.FAILED, message, null);
  }

  public static CalveException failed(String message, Throwable cause) {
    return new CalveException(Kind.FAILED, message, cause);
  }

  public Kind kind() {
    return kind;
  }

  /** One line for any failure: the first message meant for users, or else the deepest cause's. */
  public static String describe(Throwable failure) {
    Throwable cause = failure;
    while (!(cause instanceof CalveException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    String message = cause.getMessage();
    return message == null || message.isBlank()
        ? cause.getClass().getSimpleName()
        : message.strip().lines().findFirst().orElseThrow();
  }
}
