package dev.calve.catalog.api;

import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.jspecify.annotations.Nullable;

/** A catalog that holds Iceberg tables. */
public interface TargetCatalog {
  /** Reads and commits an Iceberg table as its other writers do, keeping a fence that is there. */
  TableOperations operations(TableName name);

  /** The same, starting from an entry that was just read. Commits are guarded all the same. */
  TableOperations operations(HiveTable seen);

  /**
   * Registers written metadata under a name that must be free.
   *
   * @param parameters further parameters for the entry, which later commits keep. One may name the
   *     REST catalog that is to hold it
   */
  void register(
      TableName name, @Nullable String owner, TableMetadata staged, Map<String, String> parameters);

  /** Removes an entry, and no file. */
  void unregister(TableName name);

  /** The same for an entry that was just read, in whichever catalog it lies. */
  default void unregister(HiveTable seen) {
    unregister(seen.name());
  }

  /** Like {@link #operations(HiveTable)}, but starting from the table's latest commit. */
  default TableOperations reopen(HiveTable seen) {
    return operations(seen.name());
  }

  /** Makes a table other metadata, which need not follow from its own. */
  default void replace(HiveTable seen, TableMetadata metadata) {
    TableOperations table = operations(seen);
    table.commit(table.current(), metadata);
  }
}
