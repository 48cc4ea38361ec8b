package dev.calve.core.policy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What only a service knows of a table, and a rule's {@link Safeguards} need.
 *
 * @param unready a sentence on why its clients do not count as ready; null if they do
 * @param told when its owner heard of the next cut-over or finalize; null if not yet
 * @param undelivered why that notice has not arrived, if a delivery has failed
 * @param calmSince since when the converted table has had no alarm; null if it has one
 */
public record Standing(
    @Nullable String unready,
    @Nullable Instant told,
    @Nullable String undelivered,
    @Nullable Instant calmSince) {

  /** As a service would find it that sees the table for the first time. */
  public static Standing unknown(Instant now) {
    return new Standing("Only the service knows its clients.", now, null, now);
  }
}
