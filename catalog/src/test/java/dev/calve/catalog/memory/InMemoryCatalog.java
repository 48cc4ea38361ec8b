package dev.calve.catalog.memory;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.EntryOperations;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.HiveTypes;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.PartitionRows;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/**
 * A catalog in memory. Like a metastore, it keeps a converted entry's partition keys and sets a
 * storage handler; like Glue, it does neither. Each partition row is a write of its own.
 */
public final class InMemoryCatalog implements Catalog {
  /** The catalog whose behaviour it follows. */
  public enum Like {
    METASTORE,
    GLUE
  }

  private static final String HANDLER = "storage_handler";

  private final Like like;
  private final Entries entries;
  private final String warehouse;
  private final FileIO io;
  private final Writes writes;

  public InMemoryCatalog(Like like, Entries entries, String warehouse, FileIO io, Writes writes) {
    this.like = like;
    this.entries = entries;
    this.warehouse = warehouse;
    this.io = io;
    this.writes = writes;
  }

  @Override
  public List<String> databases() {
    return entries.names().stream().map(TableName::database).distinct().toList();
  }

  @Override
  public Optional<String> databaseLocation(String database) {
    return Optional.of(warehouse + "/" + database + ".db");
  }

  @Override
  public List<TableName> tables(String database) {
    return entries.names().stream()
        .filter(name -> name.database().equalsIgnoreCase(database))
        .toList();
  }

  @Override
  public Optional<Entry> find(TableName name) {
    return entries.find(name);
  }

  @Override
  public void views(Consumer<List<View>> pages) {
    PartitionRows.batches(entries.views(), 100).forEach(pages);
  }

  @Override
  public Optional<View> findView(TableName name) {
    return entries.view(name);
  }

  @Override
  public void alterView(View expected, View wanted) {
    TableName name = expected.name();
    guarded(
        "alter the view",
        name,
        entry -> findView(name).filter(view -> Versions.same(view, expected)).isPresent(),
        entry -> findView(name).equals(Optional.of(wanted)),
        table -> entries.put(wanted));
  }

  @Override
  public void alter(Entry expected, HiveTable definition) {
    update(
        "alter",
        definition.name(),
        unchanged(expected),
        entry -> Versions.altered(entry.table(), definition),
        table -> definition);
  }

  @Override
  public void changeParameters(Entry expected, UnaryOperator<Map<String, String>> change) {
    UnaryOperator<HiveTable> changed =
        table -> table.withProperties(change.apply(new TreeMap<>(table.properties())));
    update(
        "change the parameters of",
        expected.table().name(),
        unchanged(expected),
        entry -> changed.apply(entry.table()).equals(entry.table()),
        changed);
  }

  @Override
  public void partitions(HiveTable table, Consumer<List<Partition>> pages) {
    if (find(table.name()).isEmpty()) {
      throw CalveException.notFound("There is no table %s.".formatted(table.name()));
    }
    PartitionRows.batches(entries.partitions(table.name()), 1000).forEach(pages);
  }

  @Override
  public List<Finding> findings(Entry entry) {
    return List.of();
  }

  @Override
  public boolean readByAthena() {
    return like == Like.GLUE;
  }

  @Override
  public boolean fenced(Entry entry) {
    Map<String, String> parameters = entry.table().properties();
    return (like == Like.GLUE || parameters.containsKey(HANDLER))
        && "iceberg".equals(parameters.get("spark.sql.sources.provider"));
  }

  @Override
  public Map<String, String> fenceProperties() {
    return like == Like.GLUE ? Map.of() : Map.of("engine.hive.enabled", "true");
  }

  @Override
  public TableOperations operations(TableName name) {
    return operations(name, null);
  }

  @Override
  public TableOperations operations(HiveTable seen) {
    return operations(seen.name(), seen);
  }

  private TableOperations operations(TableName name, HiveTable seen) {
    return new EntryOperations(
        this,
        name,
        seen,
        io,
        (base, next, location) ->
            update(
                "commit",
                name,
                at(base.metadataFileLocation()),
                reached(location),
                table -> {
                  Map<String, String> parameters = new TreeMap<>(table.properties());
                  parameters.keySet().removeAll(copied(base).keySet());
                  return iceberg(table, parameters, next, location);
                }));
  }

  @Override
  public void register(
      TableName name, String owner, TableMetadata staged, Map<String, String> parameters) {
    HiveTable blank = new HiveTable(name, "", false, owner, "", null, List.of(), Map.of());
    String location = Pointer.of(staged);
    create(
        iceberg(blank, Parameters.fenced(Map.of(), parameters), staged, location),
        reached(location));
  }

  @Override
  public void unregister(TableName name) {
    writes.make("unregister " + name, () -> entries.drop(name));
  }

  @Override
  public void cutOver(Entry expected, TableMetadata staged, Map<String, String> parameters) {
    String location = Pointer.of(staged);
    update(
        "cut over",
        expected.table().name(),
        unchanged(expected),
        reached(location),
        hive -> iceberg(hive, Parameters.fenced(hive.properties(), parameters), staged, location));
  }

  @Override
  public void replacePartitions(Entry expected, Entry original, Iterable<List<Partition>> pages) {
    TableName name = expected.table().name();
    if (original.table().partitionKeys().isEmpty()) {
      return;
    }
    // Glue takes partition calls only for a table with keys.
    setKeys(expected, original.table().partitionKeys());
    Map<List<String>, Partition> unwanted = new LinkedHashMap<>();
    entries.partitions(name).forEach(row -> unwanted.put(row.values(), row));
    for (List<Partition> page : pages) {
      for (Partition row : page) {
        if (!row.equals(unwanted.remove(row.values()))) {
          putPartition(expected, row);
        }
      }
    }
    for (List<String> values : unwanted.keySet()) {
      guarded(
          "drop partition " + values + " of",
          name,
          unchanged(expected),
          entry -> false,
          table -> entries.dropPartition(name, values));
    }
    if (entries.partitions(name).isEmpty()) {
      setKeys(expected, List.of());
    }
  }

  @Override
  public void rollBack(Entry expected, Entry original, HiveTable definition) {
    update(
        "roll back",
        expected.table().name(),
        unchanged(expected),
        shows(definition),
        table ->
            new HiveTable(
                table.name(),
                definition.type(),
                definition.managed(),
                definition.owner(),
                definition.location(),
                definition.layout(),
                definition.partitionKeys(),
                definition.properties()));
  }

  @Override
  public void recreate(Entry original, HiveTable definition) {
    create(definition, entry -> entry.table().equals(definition));
  }

  @Override
  public void relocate(Entry expected, HiveTable definition) {
    update(
        "relocate",
        expected.table().name(),
        unchanged(expected),
        shows(definition),
        table ->
            new HiveTable(
                table.name(),
                table.type(),
                table.managed(),
                table.owner(),
                definition.location(),
                withPath(table.layout(), definition.layout()),
                table.partitionKeys(),
                table.properties()));
  }

  private static Layout withPath(Layout layout, Layout other) {
    return new Layout(
        layout.columns(),
        layout.inputFormat(),
        layout.outputFormat(),
        layout.serde(),
        Parameters.withPath(layout.serdeProperties(), other),
        layout.bucketColumns());
  }

  @Override
  public void relocatePartitions(Entry expected, List<Partition> partitions) {
    for (Partition moved : partitions) {
      entries.partitions(expected.table().name()).stream()
          .filter(row -> row.values().equals(moved.values()))
          .forEach(
              row ->
                  putPartition(
                      expected,
                      new Partition(
                          row.values(),
                          moved.location(),
                          withPath(row.layout(), moved.layout()),
                          row.properties())));
    }
  }

  @Override
  public void close() {}

  private void putPartition(Entry expected, Partition row) {
    TableName name = expected.table().name();
    guarded(
        "put partition " + row.values() + " of",
        name,
        unchanged(expected),
        entry -> entries.partitions(name).contains(row),
        table -> entries.putPartition(name, row));
  }

  private void setKeys(Entry expected, List<Column> keys) {
    if (like == Like.GLUE && expected.table().iceberg()) {
      update(
          "set the keys of",
          expected.table().name(),
          unchanged(expected),
          entry -> entry.table().partitionKeys().equals(keys),
          table -> Entries.with(table, keys, table.properties()));
    }
  }

  private HiveTable iceberg(
      HiveTable table, Map<String, String> parameters, TableMetadata metadata, String location) {
    parameters.putAll(copied(metadata));
    Parameters.refence(parameters);
    Pointer.move(parameters, location);
    if (like == Like.METASTORE && metadata.propertyAsBoolean("engine.hive.enabled", true)) {
      parameters.put(HANDLER, "HiveIcebergStorageHandler");
    }
    List<Column> columns =
        metadata.schema().columns().stream()
            .map(field -> new Column(field.name(), HiveTypes.name(field.type()), field.doc()))
            .toList();
    return new HiveTable(
        table.name(),
        Parameters.EXTERNAL_TABLE,
        false,
        table.owner(),
        metadata.location(),
        new Layout(columns, "", "", "HiveIcebergSerDe", Map.of(), List.of()),
        like == Like.GLUE ? List.of() : table.partitionKeys(),
        parameters);
  }

  /** The table properties that an entry shows. */
  private Map<String, String> copied(TableMetadata metadata) {
    Map<String, String> properties = new HashMap<>(metadata.properties());
    properties.keySet().removeIf(key -> like == Like.GLUE && !key.startsWith("calve."));
    return properties;
  }

  private void update(
      String what,
      TableName name,
      Predicate<Entry> guard,
      Predicate<Entry> applied,
      UnaryOperator<HiveTable> change) {
    guarded(what, name, guard, applied, table -> entries.put(change.apply(table)));
  }

  private void guarded(
      String what,
      TableName name,
      Predicate<Entry> guard,
      Predicate<Entry> applied,
      Consumer<HiveTable> write) {
    new GuardedUpdate<Entry>(
            name, () -> find(name), applied, found -> found.filter(guard).isPresent())
        .alter(
            read ->
                writes.make(
                    what + " " + name,
                    () ->
                        entries.ifUnchanged(
                            name, Optional.of(read), () -> write.accept(read.table()))));
  }

  private void create(HiveTable table, Predicate<Entry> applied) {
    TableName name = table.name();
    new GuardedUpdate<Entry>(name, () -> find(name), applied, Optional::isEmpty)
        .create(
            () ->
                writes.make(
                    "create " + name,
                    () -> entries.ifUnchanged(name, Optional.empty(), () -> entries.put(table))));
  }

  private static Predicate<Entry> unchanged(Entry expected) {
    return expected.table().iceberg()
        ? entry -> Versions.unchanged(expected, entry.table(), 0)
        : entry -> entry.version().equals(expected.version());
  }

  private static Predicate<Entry> at(String location) {
    return entry -> Pointer.at(entry.table().properties(), location);
  }

  private Predicate<Entry> reached(String location) {
    return entry -> Pointer.reached(entry.table().properties(), location, io);
  }

  private static Predicate<Entry> shows(HiveTable definition) {
    return entry -> Versions.shows(entry.table(), definition);
  }
}
