package dev.calve.catalog.metastore;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Entry;
import dev.calve.catalog.commit.EntryOperations;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Pause;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.storage.Storage;
import dev.calve.storage.StorageSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Hive Metastore. Every update takes the table's lock, since 3.1 cannot compare and swap. */
public final class MetastoreCatalog implements Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(MetastoreCatalog.class);

  private final Metastore metastore;
  private final Tables tables;
  private final RenameSwap swap;
  private final FileIO io;

  private MetastoreCatalog(Metastore metastore, FileIO io) {
    this.metastore = metastore;
    this.tables = new Tables(metastore);
    this.swap = new RenameSwap(tables);
    this.io = io;
  }

  public static Catalog open(String uri, StorageSettings settings, Storage storage) {
    return new MetastoreCatalog(new Metastore(new MetastoreSettings(uri, settings)), storage.io());
  }

  @Override
  public Kind kind() {
    return Kind.METASTORE;
  }

  @Override
  public List<String> databases() {
    return metastore.repeatable("list the databases", client -> client.get_all_databases()).stream()
        .sorted()
        .toList();
  }

  @Override
  public Optional<String> databaseLocation(String database) {
    return metastore.repeatable(
        "look up the database " + database,
        client -> {
          try {
            return Optional.ofNullable(
                client.get_database(database.toLowerCase(Locale.ROOT)).getLocationUri());
          } catch (NoSuchObjectException none) {
            return Optional.empty();
          }
        });
  }

  @Override
  public List<TableName> tables(String database) {
    String stored = database.toLowerCase(Locale.ROOT);
    List<String> names =
        metastore.repeatable(
            "list the tables of " + database,
            client -> {
              try {
                client.get_database(stored);
                return client.get_all_tables(stored);
              } catch (NoSuchObjectException none) {
                return List.of();
              }
            });
    return RenameSwap.visible(names).stream().map(table -> new TableName(database, table)).toList();
  }

  @Override
  public Optional<Entry> find(TableName name) {
    return get(name).map(Definitions::entry);
  }

  private Optional<Table> get(TableName name) {
    Optional<Table> table = tables.get(name);
    if (table.isPresent()) {
      return table;
    }
    if (swap.interrupted(name)) {
      locked(name, lock -> swap.mend(name));
    }
    // Also finds a table whose swap ended meanwhile.
    return tables.get(name);
  }

  private Table require(TableName name) {
    return get(name)
        .orElseThrow(() -> CalveException.notFound("There is no table %s.".formatted(name)));
  }

  @Override
  public void partitions(TableName name, Consumer<List<Partition>> pages) {
    Table table = require(name);
    Optional<Table> holder =
        RenameSwap.swapped(table) ? tables.get(RenameSwap.hiveSide(name)) : Optional.of(table);
    holder
        .filter(found -> found.getPartitionKeysSize() > 0)
        .ifPresent(
            found ->
                new MetastorePartitions(metastore, Definitions.name(found), found.getSd())
                    .list(pages));
  }

  @Override
  public void partitions(HiveTable seen, Consumer<List<Partition>> pages) {
    List<Partition> all =
        seen.partitionKeys().isEmpty()
            ? List.of()
            : MetastorePartitions.ifFew(metastore, seen.name());
    if (all.isEmpty()) {
      partitions(seen.name(), pages);
    } else {
      pages.accept(all);
    }
  }

  @Override
  public List<Finding> findings(Entry entry) {
    HiveTable table = entry.table();
    if (table.iceberg()
        || table.partitionKeys().isEmpty()
        || metastore.settings().swapsByRename()) {
      return List.of();
    }
    return List.of(
        Finding.info(
            Code.HIVE_ENGINE_READERS,
            "The converted entry keeps its partition keys. Spark and Trino ignore them; Hive's own engine misreads them.",
            "If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename."));
  }

  @Override
  public void cutOver(Entry expected, TableMetadata staged, Map<String, String> marks) {
    TableName name = expected.table().name();
    Predicate<Optional<Table>> unchanged =
        found ->
            found
                .filter(table -> Definitions.entry(table).version().equals(expected.version()))
                .isPresent();
    boolean renames =
        metastore.settings().swapsByRename() && !expected.table().partitionKeys().isEmpty();
    boolean delayed = !renames && !metastore.settings().fenceDelay().isZero();
    locked(
        name,
        lock -> {
          if (renames) {
            Table hive = guarded(name, unchanged);
            Table keyless = hive.deepCopy();
            keyless.unsetPartitionKeys();
            lock.confirm();
            swap.forward(hive, IcebergEntries.converted(keyless, staged, marks));
          } else {
            toIceberg(
                lock,
                name,
                Pointer.of(staged),
                unchanged,
                hive ->
                    delayed
                        ? IcebergEntries.pointed(hive, staged, marks)
                        : IcebergEntries.converted(hive, staged, marks));
          }
        });
    if (delayed) {
      Pause.of(metastore.settings().fenceDelay());
      fence(name, marks);
    }
  }

  /** Iceberg's writers may have committed since the swap, so it starts from what is current. */
  private void fence(TableName name, Map<String, String> marks) {
    locked(
        name,
        lock -> {
          String location = require(name).getParameters().getOrDefault(Pointer.CURRENT, "");
          toIceberg(
              lock,
              name,
              location,
              at(location),
              table -> {
                Table fenced =
                    IcebergEntries.converted(table, TableMetadataParser.read(io, location), marks);
                fenced.getParameters().remove(Pointer.PREVIOUS, location);
                return fenced;
              });
        });
  }

  @Override
  public TableOperations operations(TableName name) {
    return new EntryOperations(
        this,
        name,
        io,
        (base, next, location) ->
            locked(
                name,
                lock ->
                    toIceberg(
                        lock,
                        name,
                        location,
                        at(base.metadataFileLocation()),
                        table -> IcebergEntries.committed(table, base, next, location))));
  }

  private void toIceberg(
      TableLock lock,
      TableName name,
      String location,
      Predicate<Optional<Table>> guard,
      UnaryOperator<Table> change) {
    AtomicReference<@Nullable Table> whole = new AtomicReference<>();
    new GuardedUpdate<Table>(name, () -> tables.get(name), reached(location), guard)
        .alter(
            current -> {
              Table wanted = change.apply(current);
              Optional<Table> bridge = Tables.bridge(wanted, current);
              whole.set(bridge.isPresent() ? wanted : null);
              lock.confirm();
              if (Pointer.iceberg(current.getParameters())) {
                tables.alterIceberg(current, bridge.orElse(wanted));
              } else {
                tables.alter(name, bridge.orElse(wanted));
              }
            });
    Table wanted = whole.get();
    if (wanted != null) {
      completeColumns(name, wanted, location);
    }
  }

  /**
   * Iceberg's readers never look at an entry's columns, so the update stands even if this fails.
   */
  private void completeColumns(TableName name, Table wanted, String location) {
    try {
      Optional<Table> current = tables.get(name);
      if (at(location).test(current)) {
        tables.alterIceberg(current.orElseThrow(), wanted);
      }
    } catch (CalveException | GuardedUpdate.Overtaken e) {
      LOG.warn(
          "The entry of {} lists only some columns until the next commit: {}",
          name,
          e.getMessage());
    }
  }

  @Override
  public void register(
      TableName name, @Nullable String owner, TableMetadata staged, Map<String, String> marks) {
    Table table =
        IcebergEntries.created(
            name, owner != null ? owner : metastore.settings().user(), staged, marks);
    new GuardedUpdate<Table>(name, () -> get(name), reached(Pointer.of(staged)), Optional::isEmpty)
        .create(() -> tables.create(table));
  }

  @Override
  public void unregister(TableName name) {
    tables.drop(name);
  }

  @Override
  public void replacePartitions(Entry original, Iterable<List<Partition>> pages) {
    TableName name = original.table().name();
    Table model = Definitions.original(original);
    Table table = require(name);
    if (RenameSwap.swapped(table)) {
      TableName aside = Definitions.name(swap.hiveSide(name, model));
      if (!new MetastorePartitions(metastore, aside, model.getSd()).replace(pages)) {
        tables.drop(aside);
      }
    } else if (table.getPartitionKeysSize() > 0) {
      new MetastorePartitions(metastore, name, model.getSd()).replace(pages);
    }
  }

  @Override
  public void restore(Entry original, HiveTable definition, @Nullable String metadataLocation) {
    TableName name = definition.name();
    Table hive = Definitions.restored(Definitions.original(original), definition);
    Predicate<Table> restored = table -> Versions.shows(Definitions.hiveTable(table), definition);
    if (metadataLocation == null) {
      new GuardedUpdate<Table>(name, () -> get(name), restored, Optional::isEmpty)
          .create(() -> tables.create(hive));
      return;
    }
    locked(
        name,
        lock -> {
          if (RenameSwap.swapped(guarded(name, at(metadataLocation)))) {
            lock.confirm();
            swap.back(hive);
            return;
          }
          new GuardedUpdate<Table>(name, () -> tables.get(name), restored, at(metadataLocation))
              .alter(
                  current -> {
                    Tables.bridge(current, hive)
                        .ifPresent(bridge -> tables.alterIceberg(current, bridge));
                    lock.confirm();
                    tables.alter(name, hive);
                  });
        });
  }

  private Table guarded(TableName name, Predicate<Optional<Table>> guard) {
    Optional<Table> table = tables.get(name);
    if (!guard.test(table)) {
      throw new CommitFailedException("The catalog entry of %s was changed by someone else.", name);
    }
    return table.orElseThrow();
  }

  private static Predicate<Optional<Table>> at(@Nullable String location) {
    return found -> found.filter(table -> Pointer.at(table.getParameters(), location)).isPresent();
  }

  private Predicate<Table> reached(String location) {
    return table -> Pointer.reached(table.getParameters(), location, io);
  }

  private void locked(TableName name, Consumer<TableLock> work) {
    try (TableLock lock = TableLock.take(metastore, name)) {
      work.accept(lock);
    }
  }

  @Override
  public void close() {
    metastore.close();
  }
}
