package dev.calve.jobs.shape;

import org.jspecify.annotations.Nullable;

/**
 * What a footer reliably says about a column. A bound is exact, in the unit of Iceberg's types, and
 * null where there is none to trust.
 *
 * @param nulls null where unknown
 * @param floor no date or timestamp lies below it; it may be known where no exact bound is
 */
public record Statistics(
    @Nullable Long bytes,
    @Nullable Long nulls,
    @Nullable Object lower,
    @Nullable Object upper,
    @Nullable Long floor) {
  public static final Statistics NONE = new Statistics(null, null, null, null, null);
}
