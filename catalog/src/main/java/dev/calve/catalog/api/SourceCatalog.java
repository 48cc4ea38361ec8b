package dev.calve.catalog.api;

import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.core.table.WriteIds;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The reading side of a catalog that holds Hive tables. */
public interface SourceCatalog {
  List<String> databases();

  /** Where a database's tables lie by default. */
  Optional<String> databaseLocation(String database);

  /** A database's tables and views; none if there is no such database. */
  List<TableName> tables(String database);

  Optional<Entry> find(TableName name);

  /**
   * A table of the REST catalog at a URL, whose entry has calve's properties and names that URL.
   */
  default Optional<Entry> findIn(String target, TableName name) {
    return Optional.empty();
  }

  /** Hands over the views of all databases: a page, which may be empty, for each batch read. */
  void views(Consumer<List<View>> pages);

  /** Empty if the name is free, or a table's. */
  Optional<View> findView(TableName name);

  /** Hands over a table's registered partitions in pages of at most 1,000, one page at a time. */
  void partitions(HiveTable table, Consumer<List<Partition>> pages);

  /**
   * A transactional table's write ids, also since its cut-over. Empty if the catalog keeps none.
   */
  default Optional<WriteIds> writeIds(HiveTable table) {
    return Optional.empty();
  }

  /** The findings about converting the entry that are particular to this catalog. */
  List<Finding> findings(Entry entry);

  /**
   * Whether Athena may read the tables. It takes CSV's types from the catalog, and ORC by position.
   */
  boolean readByAthena();

  /** Whether an Iceberg entry still makes clients that know no Iceberg fail. */
  boolean fenced(Entry entry);
}
