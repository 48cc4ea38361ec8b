package dev.calve.service.reconcile;

import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the policy makes of a table.
 *
 * @param status null if there is no such table
 * @param work what the policy wants started now
 * @param again when to reconcile again, without waiting for an event
 * @param lastWrite the time of the Hive table's last write, if it was looked up
 * @param alarm whether the table has been damaged since its cut-over
 * @param notice how long ahead its owner must hear of the coming cut-over or finalize, if at all
 */
public record ReconcileResult(
    @Nullable TableStatus status,
    @Nullable Work work,
    @Nullable Instant again,
    @Nullable Instant lastWrite,
    boolean alarm,
    @Nullable Duration notice) {
  /** The policy's request, and the {@linkplain Observation#attempt fingerprint} of its input. */
  public record Work(Request request, String attempt) {}
}
