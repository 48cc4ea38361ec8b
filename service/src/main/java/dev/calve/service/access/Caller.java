package dev.calve.service.access;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Somebody who has been let in. */
public record Caller(String name, Role role) {
  /** Whoever reaches a service without authentication, which is on loopback. */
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
