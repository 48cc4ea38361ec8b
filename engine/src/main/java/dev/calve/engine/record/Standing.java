package dev.calve.engine.record;

import dev.calve.core.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What outlasts single steps.
 *
 * @param snapshot the table that shadows this one
 * @param layout the partition spec that the snapshot is kept in, if not the Hive table's
 * @param resume the last finished build of a conversion that has not been cut over
 * @param cutover the build of a finished conversion, until it is rolled back or finalized
 * @param era rises with each finished conversion
 */
public record Standing(
    @Nullable TableName snapshot,
    @Nullable String layout,
    @Nullable String resume,
    @Nullable String cutover,
    boolean rollingBack,
    long era) {
  static final Standing NONE = new Standing(null, null, null, null, false, 0);

  public Standing shadowedBy(TableName name, @Nullable String spec) {
    return new Standing(name, spec, null, cutover, rollingBack, era);
  }

  public Standing resumingFrom(String build) {
    return new Standing(snapshot, layout, build, cutover, rollingBack, era);
  }

  public Standing converted(String build) {
    return build.equals(cutover) ? this : new Standing(null, null, null, build, false, era + 1);
  }

  public Standing rollingBack(boolean under) {
    return new Standing(snapshot, layout, resume, cutover, under, era);
  }

  /** After a rollback or a finalize. */
  public Standing released() {
    return new Standing(null, null, null, null, false, era);
  }
}
