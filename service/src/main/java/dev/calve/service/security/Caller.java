package dev.calve.service.security;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An authenticated caller. */
public record Caller(String name, Role role) {
  /** Every caller of a service without authentication, which listens on loopback only. */
  static final Caller LOCAL = new Caller("local", Role.OPERATOR);

  /** A viewer reads. An operator also asks for work, cancels, pauses, and reads the audit trail. */
  public enum Role {
    VIEWER,
    OPERATOR;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
