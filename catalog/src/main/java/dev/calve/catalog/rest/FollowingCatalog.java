package dev.calve.catalog.rest;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.HiveTypes;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.core.table.WriteIds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * A catalog whose Iceberg entries may point to a REST catalog. It shows such a table as if it had
 * stayed, with the metadata file that it has there, and sends its commits there.
 */
public final class FollowingCatalog implements Catalog {
  private final Catalog home;
  private final FileIO io;
  private final Handover handover;

  public FollowingCatalog(Catalog home, Map<String, String> conf, FileIO io) {
    this.home = home;
    this.io = io;
    this.handover = new Handover(home, conf, io);
  }

  public Handover handover() {
    return handover;
  }

  /** A table that is in transit, or that its REST catalog has lost, has no metadata file. */
  @Override
  public Optional<Entry> find(TableName name) {
    return home.find(name)
        .map(entry -> Pointer.target(entry.table()).map(url -> followed(entry, url)).orElse(entry));
  }

  private Entry followed(Entry entry, String url) {
    HiveTable table = entry.table();
    Map<String, String> properties = new TreeMap<>(table.properties());
    if (properties.remove(Pointer.CURRENT) != null) {
      // Someone has created a table over the entry.
      properties.remove(Parameters.PROVIDER);
    }
    Optional<TableMetadata> metadata =
        properties.containsKey(Pointer.IN_TRANSIT)
            ? Optional.empty()
            : handover.held(url, table.name(), properties);
    return metadata
        .map(found -> describing(entry, properties, found))
        .orElseGet(
            () -> new Entry(table.withProperties(properties), entry.version(), entry.original()));
  }

  @Override
  public Optional<Entry> findIn(String target, TableName name) {
    return handover
        .target(target)
        .load(name)
        .map(
            metadata ->
                describing(
                    new Entry(
                        new HiveTable(
                            name,
                            Parameters.EXTERNAL_TABLE,
                            false,
                            metadata.properties().get("owner"),
                            metadata.location(),
                            new Layout(List.of(), "", "", "", Map.of(), List.of()),
                            List.of(),
                            Map.of()),
                        "",
                        ""),
                    Map.of(
                        Pointer.TARGET,
                        target,
                        Pointer.TABLE_TYPE,
                        "ICEBERG",
                        Parameters.PROVIDER,
                        "iceberg"),
                    metadata));
  }

  private static Entry describing(
      Entry entry, Map<String, String> parameters, TableMetadata metadata) {
    Map<String, String> properties = new TreeMap<>(parameters);
    properties.putAll(Handover.ownProperties(metadata));
    properties.put(Pointer.CURRENT, metadata.metadataFileLocation());
    List<Column> columns =
        metadata.schema().columns().stream()
            .filter(
                field ->
                    entry.table().partitionKeys().stream()
                        .noneMatch(key -> key.name().equalsIgnoreCase(field.name())))
            .map(field -> new Column(field.name(), HiveTypes.name(field.type()), field.doc()))
            .toList();
    HiveTable table = entry.table().withProperties(properties).withColumns(columns);
    return new Entry(table, Versions.of(table, 0), entry.original());
  }

  @Override
  public boolean fenced(Entry entry) {
    return Pointer.target(entry.table()).isPresent()
        ? Parameters.fencesSpark(entry.table().properties())
        : home.fenced(entry);
  }

  @Override
  public TableOperations operations(HiveTable seen) {
    return Pointer.target(seen)
        .map(url -> operations(url, seen))
        .orElseGet(() -> home.operations(seen));
  }

  private TableOperations operations(String url, HiveTable seen) {
    return new RestOperations(
        handover.target(url),
        seen.name(),
        TableMetadataParser.read(io, seen.properties().get(Pointer.CURRENT)),
        io,
        () -> {
          if (!Parameters.fencesSpark(seen.properties())) {
            handover.refence(seen.name());
          }
        });
  }

  @Override
  public TableOperations reopen(HiveTable seen) {
    if (Pointer.target(seen).isEmpty()) {
      return home.reopen(seen);
    }
    TableOperations table = operations(seen);
    table.refresh();
    return table;
  }

  @Override
  public void register(
      TableName name,
      @Nullable String owner,
      TableMetadata staged,
      Map<String, String> parameters) {
    String url = parameters.get(Pointer.TARGET);
    if (url == null) {
      home.register(name, owner, staged, parameters);
    } else if (!handover.target(url).register(name, Pointer.of(staged), false)) {
      throw GuardedUpdate.changed(name);
    }
  }

  @Override
  public void unregister(HiveTable seen) {
    Pointer.target(seen)
        .ifPresentOrElse(
            url -> handover.target(url).drop(seen.name()), () -> home.unregister(seen));
  }

  @Override
  public void replace(HiveTable seen, TableMetadata metadata) {
    Optional<RestCatalog> target = Pointer.target(seen).map(handover::target);
    if (target.isEmpty()) {
      home.replace(seen, metadata);
      return;
    }
    String file =
        "%s/metadata/replaced/00000-%s.metadata.json"
            .formatted(metadata.location(), UUID.randomUUID());
    TableMetadataParser.overwrite(metadata, io.newOutputFile(file));
    boolean replaced;
    try {
      replaced = target.get().register(seen.name(), file, true);
    } catch (RestCatalog.Refusal cannotOverwrite) {
      replaced = false;
    }
    if (!replaced
        && !(target.get().drop(seen.name()) && target.get().register(seen.name(), file, false))) {
      throw GuardedUpdate.changed(seen.name());
    }
  }

  @Override
  public void replacePartitions(Entry expected, Entry original, Iterable<List<Partition>> pages) {
    home.replacePartitions(atHome(expected), original, pages);
  }

  @Override
  public long commitWrite(Entry expected) {
    return home.commitWrite(atHome(expected));
  }

  @Override
  public void rollBack(Entry expected, Entry original, HiveTable definition) {
    home.rollBack(
        Pointer.target(expected.table()).isPresent() ? handover.bringBack(expected) : expected,
        original,
        definition);
  }

  private Entry atHome(Entry expected) {
    return Pointer.target(expected.table()).isPresent()
        ? handover.requireCurrent(expected)
        : expected;
  }

  @Override
  public List<String> databases() {
    return home.databases();
  }

  @Override
  public Optional<String> databaseLocation(String database) {
    return home.databaseLocation(database);
  }

  @Override
  public List<TableName> tables(String database) {
    return home.tables(database);
  }

  @Override
  public void views(Consumer<List<View>> pages) {
    home.views(pages);
  }

  @Override
  public Optional<View> findView(TableName name) {
    return home.findView(name);
  }

  @Override
  public void partitions(HiveTable table, Consumer<List<Partition>> pages) {
    home.partitions(table, pages);
  }

  @Override
  public Optional<WriteIds> writeIds(HiveTable table) {
    return home.writeIds(table);
  }

  @Override
  public List<Finding> findings(Entry entry) {
    return home.findings(entry);
  }

  @Override
  public boolean readByAthena() {
    return home.readByAthena();
  }

  @Override
  public TableOperations operations(TableName name) {
    return home.operations(name);
  }

  @Override
  public void unregister(TableName name) {
    home.unregister(name);
  }

  @Override
  public Map<String, String> fenceProperties() {
    return home.fenceProperties();
  }

  @Override
  public void cutOver(Entry expected, TableMetadata staged, Map<String, String> parameters) {
    home.cutOver(expected, staged, parameters);
  }

  @Override
  public void recreate(Entry original, HiveTable definition) {
    home.recreate(original, definition);
  }

  @Override
  public void alter(Entry expected, HiveTable definition) {
    home.alter(expected, definition);
  }

  @Override
  public void alterView(View expected, View wanted) {
    home.alterView(expected, wanted);
  }

  @Override
  public void relocate(Entry expected, HiveTable definition) {
    home.relocate(expected, definition);
  }

  @Override
  public void relocatePartitions(Entry expected, List<Partition> partitions) {
    home.relocatePartitions(expected, partitions);
  }

  @Override
  public void changeParameters(Entry expected, UnaryOperator<Map<String, String>> change) {
    home.changeParameters(atHome(expected), change);
  }

  @Override
  public void close() {
    try (handover) {
      home.close();
    }
  }
}
