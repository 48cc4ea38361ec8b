package dev.calve.service.reconcile;

import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What came of a look at a table.
 *
 * @param status what the table's status now is; null if there is no such table
 * @param work what the policy wants started now
 * @param again when to look again, without waiting for an event
 * @param alarming whether something has gone wrong with the table since its cut-over
 */
public record Verdict(
    @Nullable TableStatus status,
    String basis,
    long catalogBytes,
    @Nullable Work work,
    @Nullable Instant again,
    @Nullable Instant lastWrite,
    boolean alarming) {
  static final Verdict GONE = new Verdict(null, "", 0, null, null, null, false);

  /**
   * A request of the policy's.
   *
   * @param attempt the fingerprint of the circumstances
   */
  public record Work(Request request, String attempt) {}

  Verdict withStatus(TableStatus status) {
    return new Verdict(status, basis, catalogBytes, work, again, lastWrite, alarming);
  }
}
