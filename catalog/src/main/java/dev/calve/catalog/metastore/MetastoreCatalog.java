package dev.calve.catalog.metastore;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.Backoff;
import dev.calve.catalog.commit.EntryOperations;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.finding.Severity;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.core.table.WriteIds;
import dev.calve.storage.StorageSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Hive Metastore. Every update takes the table's lock, since 3.1 cannot compare and swap. */
public final class MetastoreCatalog implements Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(MetastoreCatalog.class);

  private static final String FINALIZED = "calve.finalized";

  private final MetastoreClient metastore;
  private final Tables tables;
  private final RenameSwap swap;
  private final FileIO io;

  public MetastoreCatalog(String uri, StorageSettings settings, FileIO io) {
    this.metastore = new MetastoreClient(new MetastoreSettings(uri, settings));
    this.tables = new Tables(metastore);
    this.swap = new RenameSwap(tables);
    this.io = io;
  }

  @Override
  public boolean readByAthena() {
    return false;
  }

  @Override
  public boolean fenced(Entry entry) {
    return IcebergEntries.fenced(entry.table().properties());
  }

  /** Without this, an Iceberg commit removes the storage handler. */
  @Override
  public Map<String, String> fenceProperties() {
    return Map.of(TableProperties.ENGINE_HIVE_ENABLED, "true");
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

  @Override
  public void views(Consumer<List<View>> pages) {
    new MetastoreViews(metastore).list(pages);
  }

  @Override
  public Optional<View> findView(TableName name) {
    return new MetastoreViews(metastore).find(name);
  }

  @Override
  public void alterView(View expected, View wanted) {
    new MetastoreViews(metastore).alter(expected, wanted);
  }

  private Optional<Table> get(TableName name) {
    Optional<Table> table = tables.get(name);
    if (table.isPresent()) {
      return table;
    }
    if (swap.interrupted(name)) {
      locked(name, lock -> swap.finishInterrupted(name));
    }
    // Also finds a table whose swap ended meanwhile.
    return tables.get(name);
  }

  private Table require(TableName name) {
    return get(name)
        .orElseThrow(() -> CalveException.notFound("There is no table %s.".formatted(name)));
  }

  @Override
  public void partitions(HiveTable seen, Consumer<List<Partition>> pages) {
    List<Partition> all =
        seen.partitionKeys().isEmpty()
            ? List.of()
            : MetastorePartitions.ifFew(metastore, seen.name());
    if (!all.isEmpty()) {
      pages.accept(all);
      return;
    }
    Table table = require(seen.name());
    (RenameSwap.swapped(table) ? swap.findHiveSide(table) : Optional.of(table))
        .filter(holder -> holder.getPartitionKeysSize() > 0)
        .ifPresent(
            holder ->
                new MetastorePartitions(
                        metastore, Definitions.name(holder), holder.getSd(), () -> {})
                    .list(pages));
  }

  @Override
  public Optional<WriteIds> writeIds(HiveTable table) {
    Optional<TableName> holder =
        table.iceberg() ? holder(require(table.name())) : Optional.of(table.name());
    return holder.flatMap(new Transactions(metastore)::writeIds);
  }

  @Override
  public long commitWrite(Entry expected) {
    TableName name = expected.table().name();
    return new Transactions(metastore)
        .commitWrite(
            holder(guarded(name, unchanged(expected)))
                .orElseThrow(
                    () ->
                        CalveException.failed(
                            "The Hive entry of %s was dropped, and its write ids with it."
                                .formatted(name))));
  }

  /** Write ids belong to a name, and follow a transactional table when it is renamed. */
  private Optional<TableName> holder(Table table) {
    return (RenameSwap.swapped(table) ? swap.findHiveSide(table) : Optional.of(table))
        .map(Definitions::name);
  }

  @Override
  public List<Finding> findings(Entry entry) {
    List<Finding> findings = new ArrayList<>(ofTheSwap(entry.table()));
    if (metastore.settings().guardedByRanger()) {
      findings.add(
          Finding.warning(
              Code.ACCESS_GRANTS,
              "The converted entry names Iceberg's storage handler, and Ranger guards every change to such a table.",
              "Give calve's user, and all who alter the table, RW Storage on the storage type iceberg and the table's URL."));
    }
    return findings;
  }

  private List<Finding> ofTheSwap(HiveTable table) {
    if (table.fullAcid()) {
      return List.of(
          new Finding(
              Code.ACID_RENAME,
              metastore.settings().swapsByRename() ? Severity.WARNING : Severity.BLOCKER,
              "A metastore cannot alter a full ACID table into another kind, so the cut-over is two renames, between which the name is missing for a moment. The old table stays whole as %s. A rollback restores it as it is there, and can keep no write made through Iceberg."
                  .formatted(RenameSwap.hiveSide(table.name())),
              "Accept ACID_RENAME, or set calve.metastore.swap=rename. A snapshot needs neither."));
    }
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
  public void cutOver(Entry expected, TableMetadata staged, Map<String, String> calveParameters) {
    TableName name = expected.table().name();
    Predicate<Optional<Table>> unchanged = unchanged(expected);
    boolean renames =
        expected.table().fullAcid()
            || (metastore.settings().swapsByRename()
                && !expected.table().partitionKeys().isEmpty());
    boolean delayed =
        !renames
            && !expected.table().transactional()
            && !metastore.settings().fenceDelay().isZero();
    locked(
        name,
        lock -> {
          if (renames) {
            Table hive = guarded(name, unchanged);
            Table keyless = hive.deepCopy();
            keyless.unsetPartitionKeys();
            lock.confirm();
            swap.forward(hive, IcebergEntries.converted(keyless, staged, calveParameters));
          } else {
            toIceberg(
                lock,
                name,
                Pointer.of(staged),
                unchanged,
                hive ->
                    delayed
                        ? IcebergEntries.pointed(hive, staged, calveParameters)
                        : IcebergEntries.converted(hive, staged, calveParameters));
          }
        });
    if (delayed) {
      Backoff.of(metastore.settings().fenceDelay());
      fence(name, calveParameters);
    }
  }

  /** Iceberg's writers may have committed since the swap, so it starts from what is current. */
  private void fence(TableName name, Map<String, String> calveParameters) {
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
                    IcebergEntries.converted(
                        table, TableMetadataParser.read(io, location), calveParameters);
                fenced.getParameters().remove(Pointer.PREVIOUS, location);
                return fenced;
              });
        });
  }

  @Override
  public TableOperations operations(TableName name) {
    return operations(name, null);
  }

  @Override
  public TableOperations operations(HiveTable seen) {
    return operations(seen.name(), seen);
  }

  private TableOperations operations(TableName name, @Nullable HiveTable seen) {
    return new EntryOperations(
        this,
        name,
        seen,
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
    AtomicReference<@Nullable Table> allColumns = new AtomicReference<>();
    new GuardedUpdate<Table>(name, () -> tables.get(name), reached(location), guard)
        .alter(
            current -> {
              Table wanted = change.apply(current);
              Optional<Table> bridge = Tables.bridge(wanted, current);
              allColumns.set(bridge.isPresent() ? wanted : null);
              lock.confirm();
              if (Pointer.iceberg(current.getParameters())) {
                tables.alterIceberg(current, bridge.orElse(wanted));
              } else {
                tables.alter(name, bridge.orElse(wanted));
              }
            });
    Table wanted = allColumns.get();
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
      TableName name,
      @Nullable String owner,
      TableMetadata staged,
      Map<String, String> calveParameters) {
    Table table =
        IcebergEntries.created(
            name, owner != null ? owner : metastore.settings().user(), staged, calveParameters);
    new GuardedUpdate<Table>(name, () -> get(name), reached(Pointer.of(staged)), Optional::isEmpty)
        .create(() -> tables.create(table));
  }

  @Override
  public void unregister(TableName name) {
    tables.drop(name);
  }

  @Override
  public void replacePartitions(Entry expected, Entry original, Iterable<List<Partition>> pages) {
    TableName name = expected.table().name();
    Table model = Definitions.original(original);
    locked(
        name,
        lock -> {
          Table table = guarded(name, unchanged(expected));
          if (!RenameSwap.swapped(table)) {
            if (table.getPartitionKeysSize() > 0) {
              partitionRows(lock, expected, name, model).replace(pages);
            }
          } else if (original.table().transactional()
              && !expected.table().properties().containsKey(FINALIZED)) {
            // Its write ids go with the entry, so that stays, also without a partition.
            Table aside = swap.hiveSide(table, model);
            if (!original.table().fullAcid()) {
              partitionRows(lock, expected, Definitions.name(aside), model).replace(pages);
            }
          } else if (pages.iterator().hasNext() || swap.findHiveSide(table).isPresent()) {
            TableName aside = Definitions.name(swap.hiveSide(table, model));
            if (!partitionRows(lock, expected, aside, model).replace(pages)) {
              lock.confirm();
              tables.drop(aside);
            }
          }
        });
  }

  /** The guard is checked before each batch, since Iceberg's writers can be set to take no lock. */
  private MetastorePartitions partitionRows(
      TableLock lock, Entry expected, TableName holder, Table model) {
    return new MetastorePartitions(
        metastore,
        holder,
        model.getSd(),
        () -> {
          lock.confirm();
          guarded(expected.table().name(), unchanged(expected));
        });
  }

  @Override
  public void rollBack(Entry expected, Entry original, HiveTable definition) {
    TableName name = expected.table().name();
    Table hive =
        Definitions.named(Definitions.restored(Definitions.original(original), definition), name);
    locked(
        name,
        lock -> {
          Table iceberg = guarded(name, unchanged(expected));
          if (RenameSwap.swapped(iceberg)) {
            lock.confirm();
            swap.back(iceberg, hive);
            return;
          }
          new GuardedUpdate<Table>(
                  name, () -> tables.get(name), shows(definition), unchanged(expected))
              .alter(
                  current -> {
                    Tables.bridge(current, hive)
                        .ifPresent(bridge -> tables.alterIceberg(current, bridge));
                    lock.confirm();
                    tables.alter(name, hive);
                  });
        });
  }

  @Override
  public void recreate(Entry original, HiveTable definition) {
    TableName name = definition.name();
    Table hive = Definitions.restored(Definitions.original(original), definition);
    Table wanted = Parameters.fencesSpark(definition.properties()) ? swap.rejoined(hive) : hive;
    new GuardedUpdate<Table>(name, () -> get(name), shows(definition), Optional::isEmpty)
        .create(() -> tables.create(wanted));
  }

  @Override
  public void alter(Entry expected, HiveTable definition) {
    TableName name = expected.table().name();
    Predicate<Table> altered = table -> Versions.altered(Definitions.hiveTable(table), definition);
    locked(
        name,
        lock ->
            new GuardedUpdate<Table>(name, () -> tables.get(name), altered, unchanged(expected))
                .alter(
                    current -> {
                      Table wanted = Definitions.restored(current, definition);
                      lock.confirm();
                      Tables.bridge(current, wanted)
                          .ifPresent(bridge -> tables.alter(name, bridge));
                      tables.alter(name, wanted);
                    }));
  }

  @Override
  public void changeParameters(Entry expected, UnaryOperator<Map<String, String>> change) {
    TableName name = expected.table().name();
    Predicate<Table> changed =
        table -> change.apply(new TreeMap<>(table.getParameters())).equals(table.getParameters());
    locked(
        name,
        lock ->
            new GuardedUpdate<Table>(name, () -> tables.get(name), changed, unchanged(expected))
                .alter(
                    current -> {
                      Table wanted = current.deepCopy();
                      wanted.setParameters(change.apply(new TreeMap<>(current.getParameters())));
                      lock.confirm();
                      tables.alterIceberg(current, wanted);
                    }));
  }

  @Override
  public void relocate(Entry expected, HiveTable definition) {
    TableName name = expected.table().name();
    Predicate<Table> relocated =
        table -> Versions.relocated(Definitions.hiveTable(table), definition);
    locked(
        name,
        lock ->
            new GuardedUpdate<Table>(name, () -> tables.get(name), relocated, unchanged(expected))
                .alter(
                    current -> {
                      Definitions.relocate(
                          current.getSd(), definition.location(), definition.layout());
                      lock.confirm();
                      tables.alter(name, current);
                    }));
  }

  @Override
  public void relocatePartitions(Entry expected, List<Partition> partitions) {
    TableName name = expected.table().name();
    locked(
        name,
        lock ->
            partitionRows(lock, expected, name, guarded(name, unchanged(expected)))
                .relocate(partitions));
  }

  private Table guarded(TableName name, Predicate<Optional<Table>> guard) {
    Optional<Table> table = tables.get(name);
    if (!guard.test(table)) {
      throw GuardedUpdate.changed(name);
    }
    return table.orElseThrow();
  }

  private static Predicate<Table> shows(HiveTable definition) {
    return table -> Versions.shows(Definitions.hiveTable(table), definition);
  }

  private static Predicate<Optional<Table>> unchanged(Entry expected) {
    return found ->
        found
            .filter(
                table ->
                    Versions.unchanged(
                        expected, Definitions.hiveTable(table), table.getCreateTime()))
            .isPresent();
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
