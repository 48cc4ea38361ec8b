package dev.calve.jobs.shape;

import org.jspecify.annotations.Nullable;

/**
 * What a footer reliably says about a column. A bound is exact, in the unit of Iceberg's types, and
 * null where there is none to trust.
 *
 * @param nulls null where unknown
 * @param floor no date or timestamp lies below it; it may be known where no exact bound is
 * @param deniesNulls whether the footer counts no nulls, though its writer is known to miss some
 */
public record Statistics(
    @Nullable Long bytes,
    @Nullable Long nulls,
    @Nullable Object lower,
    @Nullable Object upper,
    @Nullable Long floor,
    boolean deniesNulls) {
  public static final Statistics NONE = new Statistics(null, null, null, null, null, false);
}
