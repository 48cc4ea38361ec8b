package dev.calve.catalog;

import dev.calve.catalog.commit.EntryOperations;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.jspecify.annotations.Nullable;

/**
 * A catalog of tables. Safe for use by many threads. No method deletes or moves a file.
 *
 * <p>A guarded update throws Iceberg's {@code CommitFailedException} when its guard did not hold
 * and nothing changed. After a lost reply it reads the entry to learn the outcome, and throws
 * {@code CommitStateUnknownException} only if that fails too. Other failures are {@code
 * CalveException}s.
 */
public interface Catalog extends AutoCloseable {
  /** The kinds of catalog. */
  enum Kind {
    METASTORE,
    GLUE
  }

  Kind kind();

  List<String> databases();

  /** Where a database's tables lie by default. */
  Optional<String> databaseLocation(String database);

  /** A database's tables and views; none if there is no such database. */
  List<TableName> tables(String database);

  Optional<Entry> find(TableName name);

  /** Hands over the registered partitions in pages of at most 1,000, one page at a time. */
  void partitions(TableName name, Consumer<List<Partition>> pages);

  /** The same for an entry that was read a moment ago, which may save reading it again. */
  default void partitions(HiveTable seen, Consumer<List<Partition>> pages) {
    partitions(seen.name(), pages);
  }

  /** What this catalog in particular has against converting the entry. */
  List<Finding> findings(Entry entry);

  /**
   * Turns a Hive entry into an external Iceberg entry, fenced against old clients, in one update
   * guarded by the entry's version.
   *
   * @param staged metadata that is already written, at its {@code metadataFileLocation()}
   * @param marks further parameters for the entry, which later commits keep
   */
  void cutOver(Entry expected, TableMetadata staged, Map<String, String> marks);

  /** Reads and commits an Iceberg table as its other writers do, keeping a fence that is there. */
  TableOperations operations(TableName name);

  /** The same, starting from an entry that was read a moment ago. */
  default TableOperations operations(HiveTable seen) {
    TableOperations operations = operations(seen.name());
    if (operations instanceof EntryOperations own) {
      own.startAt(seen);
    }
    return operations;
  }

  /** Registers written metadata under a name that must be free. */
  void register(
      TableName name, @Nullable String owner, TableMetadata staged, Map<String, String> marks);

  /** Removes an entry, and no file. */
  void unregister(TableName name);

  /**
   * Makes an Iceberg entry's registered partitions exactly these, ahead of {@link #restore}, or
   * none. Where the catalog dropped the partition keys at the cut-over, it takes them from the
   * original.
   */
  void replacePartitions(Entry original, Iterable<List<Partition>> pages);

  /**
   * Puts a Hive definition back, guarded by the current entry's {@code metadata_location}, or
   * creates it if that is null and the name is free. Partition indexes come last.
   *
   * @param definition the original's, with the location, columns and properties that it now needs
   */
  void restore(Entry original, HiveTable definition, @Nullable String metadataLocation);

  @Override
  void close();
}
