package dev.calve.core.request;

import dev.calve.core.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The options of snapshot, sync and rollback.
 *
 * @param as the snapshot's name, with or without a database
 * @param dropMissing whether a sync forgets files that have vanished
 * @param toCutover whether a rollback discards what was written since the cut-over
 */
public record Lifecycle(@Nullable String as, boolean dropMissing, boolean toCutover) {
  public static final Lifecycle DEFAULTS = new Lifecycle(null, false, false);

  public TableName snapshotName(TableName source) {
    if (as == null) {
      return new TableName(source.database(), source.table() + "_iceberg");
    }
    return TableName.parse(as.contains(".") ? as : source.database() + "." + as);
  }
}
