package dev.calve.core.request;

import dev.calve.core.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The options of snapshot, mirror, sync and rollback.
 *
 * @param as the snapshot's or the mirror's name, with or without a database
 * @param dropMissing whether a sync forgets files that have vanished
 * @param toCutover whether a rollback discards what was written since the cut-over
 * @param afterFinalize whether a sync takes new files into a finalized table
 */
public record LifecycleOptions(
    @Nullable String as, boolean dropMissing, boolean toCutover, boolean afterFinalize) {
  public static final LifecycleOptions DEFAULTS = new LifecycleOptions(null, false, false);

  /** A sync that goes on after the table is finalized. */
  public static final LifecycleOptions FEED = new LifecycleOptions(null, false, false, true);

  public LifecycleOptions(@Nullable String as, boolean dropMissing, boolean toCutover) {
    this(as, dropMissing, toCutover, false);
  }

  public TableName snapshotName(TableName source) {
    return name(source, "_iceberg");
  }

  public TableName mirrorName(TableName source) {
    return name(source, "_hive");
  }

  private TableName name(TableName source, String suffix) {
    if (as == null) {
      return new TableName(source.database(), source.table() + suffix);
    }
    return TableName.parse(as.contains(".") ? as : source.database() + "." + as);
  }
}
