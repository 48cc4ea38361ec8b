package dev.calve.service.store;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.calve.core.policy.Address;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a table's owner is to hear, or has heard.
 *
 * @param owner empty for a table without one
 * @param sentAt when the last of its addresses got it
 * @param sentTo a digest of each address that has it, so that the database holds no URL
 * @param error why the last delivery failed
 */
public record Notice(
    String id,
    String name,
    Notice.Kind kind,
    String owner,
    String message,
    Instant createdAt,
    @Nullable Instant sentAt,
    String sentTo,
    @Nullable String error) {

  /** The occasions, the most urgent first. The labels are public. */
  public enum Kind {
    ALARM,
    BEFORE_FINALIZE,
    BEFORE_CUTOVER,
    AFTER_CUTOVER;

    /** Whether it tells of what is to come, and so is void if that is called off. */
    public boolean announces() {
      return this == BEFORE_CUTOVER || this == BEFORE_FINALIZE;
    }

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public TableName table() {
    return TableName.parse(name);
  }

  public boolean reached(Address address) {
    return sentTo.contains(digest(address));
  }

  static String digest(Address address) {
    return Digests.of(address.channel(), address.target());
  }
}
