package dev.calve.catalog.api;

import dev.calve.core.CalveException;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.View;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;

/**
 * A catalog in which one entry can turn from Hive into Iceberg and back.
 *
 * <p>Each write goes to the name of the {@code expected} entry, and is guarded by it: a Hive entry
 * by its version, an Iceberg entry by its {@code metadata_location}. The {@code original} entry is
 * only a model for what a {@link HiveTable} does not hold, since the table may have been renamed.
 */
public interface InPlaceCatalog {
  /** The Iceberg table properties that keep the fence up through other writers' commits. */
  Map<String, String> fenceProperties();

  /**
   * Turns a Hive entry into an external Iceberg entry, fenced against old clients, in one update.
   *
   * @param staged metadata that is already written, at its {@code metadataFileLocation()}
   * @param parameters further parameters for the entry, which later commits keep
   */
  void cutOver(Entry expected, TableMetadata staged, Map<String, String> parameters);

  /**
   * Makes an Iceberg entry's registered partitions exactly these: Hive's, ahead of {@link
   * #rollBack}, or none. It stops as soon as the guard no longer holds, and can be repeated.
   */
  void replacePartitions(Entry expected, Entry original, Iterable<List<Partition>> pages);

  /** Turns an Iceberg entry into a Hive definition, in one update. Partition indexes follow. */
  void rollBack(Entry expected, Entry original, HiveTable definition);

  /** Commits an empty write to a table that was insert-only, and returns its write id. */
  default long commitWrite(Entry expected) {
    throw CalveException.failed("This catalog has no transactions.");
  }

  /** Creates an entry under the definition's name, which must be free. */
  void recreate(Entry original, HiveTable definition);

  /** Gives a Hive table another definition, with the same partition keys. */
  void alter(Entry expected, HiveTable definition);

  /** Gives a view another expanded text, columns and properties, unless it has changed. */
  void alterView(View expected, View wanted);

  /** Points a Hive table at the definition's folder, and at its {@code path} if it has one. */
  void relocate(Entry expected, HiveTable definition);

  /**
   * Points registered partitions of a Hive table at these partitions' folders, and at their {@code
   * path} if they have one. A partition that is not registered any more is left out.
   */
  void relocatePartitions(Entry expected, List<Partition> partitions);
}
