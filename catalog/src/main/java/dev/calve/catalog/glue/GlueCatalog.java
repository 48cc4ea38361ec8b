package dev.calve.catalog.glue;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.EntryOperations;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.storage.StorageSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.GetDatabasesResponse;
import software.amazon.awssdk.services.glue.model.GetTableResponse;
import software.amazon.awssdk.services.glue.model.GetTablesResponse;
import software.amazon.awssdk.services.glue.model.InvalidInputException;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Glue. Every update is guarded by the {@code VersionId} of a reading made just before. */
public final class GlueCatalog implements Catalog {
  private final Glue glue;
  private final GlueFindings findings;
  private final FileIO io;

  public GlueCatalog(StorageSettings settings, FileIO io) {
    this.glue = new Glue(settings);
    this.findings = new GlueFindings(glue);
    this.io = io;
  }

  @Override
  public boolean readByAthena() {
    return true;
  }

  @Override
  public boolean fenced(Entry entry) {
    return Parameters.fencesSpark(entry.table().properties());
  }

  @Override
  public Map<String, String> fenceProperties() {
    return Map.of();
  }

  @Override
  public List<String> databases() {
    Set<String> names = new TreeSet<>();
    Glue.pages(
        token ->
            glue.repeatable(
                "GetDatabases",
                "the catalog",
                client -> client.getDatabases(r -> r.catalogId(glue.id()).nextToken(token))),
        GetDatabasesResponse::nextToken,
        page -> page.databaseList().forEach(database -> names.add(database.name())));
    return List.copyOf(names);
  }

  @Override
  public Optional<String> databaseLocation(String database) {
    String stored = database.toLowerCase(Locale.ROOT);
    return glue.find(
            "GetDatabase",
            stored,
            client -> client.getDatabase(r -> r.catalogId(glue.id()).name(stored)))
        .map(found -> found.database().locationUri());
  }

  @Override
  public List<TableName> tables(String database) {
    Set<TableName> names = new TreeSet<>();
    tables(
        database, page -> page.forEach(table -> names.add(new TableName(database, table.name()))));
    return List.copyOf(names);
  }

  private void tables(String database, Consumer<List<Table>> pages) {
    String stored = database.toLowerCase(Locale.ROOT);
    Glue.pages(
        token ->
            glue.find(
                    "GetTables",
                    stored,
                    client ->
                        client.getTables(
                            r -> r.catalogId(glue.id()).databaseName(stored).nextToken(token)))
                .orElseGet(() -> GetTablesResponse.builder().build()),
        GetTablesResponse::nextToken,
        page -> pages.accept(page.tableList()));
  }

  /** Glue cannot list views alone. */
  @Override
  public void views(Consumer<List<View>> pages) {
    for (String database : databases()) {
      try {
        tables(
            database,
            page ->
                pages.accept(
                    page.stream()
                        .flatMap(
                            table -> view(new TableName(database, table.name()), table).stream())
                        .toList()));
      } catch (CalveException e) {
        // calve's role is often limited to the databases that it converts.
        if (!Glue.denied(e)) {
          throw e;
        }
      }
    }
  }

  @Override
  public Optional<View> findView(TableName name) {
    return get(name).flatMap(table -> view(name, table));
  }

  private static Optional<View> view(TableName name, Table table) {
    return "VIRTUAL_VIEW".equalsIgnoreCase(table.tableType())
        ? Optional.of(GlueDefinitions.view(name, table))
        : Optional.empty();
  }

  @Override
  public void alterView(View expected, View wanted) {
    TableName name = expected.name();
    update(
        name,
        table -> Versions.same(GlueDefinitions.view(name, table), wanted),
        found ->
            found
                .filter(table -> Versions.same(GlueDefinitions.view(name, table), expected))
                .isPresent(),
        table ->
            GlueDefinitions.restored(table, wanted.entry()).toBuilder()
                .viewExpandedText(wanted.expandedText())
                .build());
  }

  @Override
  public Optional<Entry> find(TableName name) {
    return get(name)
        .map(table -> GlueDefinitions.entry(name, table, indexes(name, table)))
        .map(entry -> LostParameters.recover(entry, io));
  }

  private List<PartitionIndexes.Index> indexes(TableName name, Table table) {
    boolean own = table.targetTable() == null && table.federatedTable() == null;
    return own && !table.partitionKeys().isEmpty()
        ? new PartitionIndexes(glue, name).of(table)
        : List.of();
  }

  private Optional<Table> get(TableName name) {
    return glue.find(
            "GetTable",
            name,
            client ->
                client.getTable(
                    r -> r.catalogId(glue.id()).databaseName(name.database()).name(name.table())))
        .map(GetTableResponse::table);
  }

  private Table require(TableName name) {
    return get(name)
        .orElseThrow(
            () ->
                CalveException.notFound(
                    "There is no table %s in Glue in %s.".formatted(name, glue.region())));
  }

  @Override
  public void partitions(HiveTable seen, Consumer<List<Partition>> pages) {
    TableName name = seen.name();
    Table table = require(name);
    boolean keyless = table.partitionKeys().isEmpty();
    if (keyless && !Pointer.iceberg(table.parameters())) {
      return;
    }
    try {
      new GluePartitions(glue, name, null, () -> {}).list(pages);
    } catch (CalveException e) {
      // AWS does not say whether the rows can be listed once the cut-over has taken the keys.
      if (!keyless || !(e.getCause() instanceof InvalidInputException)) {
        throw e;
      }
    }
  }

  @Override
  public List<Finding> findings(Entry entry) {
    return findings.of(entry);
  }

  @Override
  public void cutOver(Entry expected, TableMetadata staged, Map<String, String> calveParameters) {
    TableName name = expected.table().name();
    Predicate<Optional<Table>> unchanged = unchanged(expected);
    PartitionIndexes partitionIndexes = new PartitionIndexes(glue, name);
    List<PartitionIndexes.Index> indexes =
        get(name).map(table -> indexes(name, table)).orElse(List.of());
    if (!indexes.isEmpty()) {
      recordDeleted(name, unchanged, Json.text(indexes));
    }
    try {
      if (!indexes.isEmpty()) {
        partitionIndexes.deleteAll();
      }
      update(
          name,
          reached(Pointer.of(staged)),
          unchanged,
          hive -> GlueIcebergEntries.converted(hive, staged, calveParameters));
    } catch (CalveException | CommitFailedException failure) {
      if (!indexes.isEmpty()) {
        restoreIndexes(name, indexes, failure);
      }
      if (failure.getCause() instanceof InvalidInputException) {
        throw CalveException.failed(
            failure.getMessage()
                + " The Hive table is unchanged. If Glue does not let this entry become Iceberg, run calve snapshot, and move readers and writers to the new name.",
            failure);
      }
      throw failure;
    }
  }

  private void restoreIndexes(
      TableName name, List<PartitionIndexes.Index> indexes, RuntimeException failure) {
    Predicate<Optional<Table>> hive =
        found -> found.filter(table -> !table.partitionKeys().isEmpty()).isPresent();
    try {
      if (hive.test(get(name))) {
        new PartitionIndexes(glue, name).create(indexes);
        recordDeleted(name, hive, null);
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  private void recordDeleted(
      TableName name, Predicate<Optional<Table>> guard, @Nullable String indexes) {
    update(
        name,
        table -> Objects.equals(indexes, table.parameters().get(PartitionIndexes.DELETED)),
        guard,
        table -> {
          Map<String, String> parameters = new TreeMap<>(table.parameters());
          parameters.compute(PartitionIndexes.DELETED, (key, old) -> indexes);
          return GlueDefinitions.input(table).parameters(parameters).build();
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
            update(
                name,
                reached(location),
                at(base.metadataFileLocation()),
                table -> GlueIcebergEntries.committed(table, base, next, location)));
  }

  @Override
  public void register(
      TableName name,
      @Nullable String owner,
      TableMetadata staged,
      Map<String, String> calveParameters) {
    Table blank = Table.builder().name(name.table()).owner(owner).build();
    create(
        name,
        reached(Pointer.of(staged)),
        GlueIcebergEntries.converted(blank, staged, calveParameters));
  }

  @Override
  public void unregister(TableName name) {
    glue.find(
        "DeleteTable",
        name,
        client ->
            client.deleteTable(
                r -> r.catalogId(glue.id()).databaseName(name.database()).name(name.table())));
  }

  @Override
  public void replacePartitions(Entry expected, Entry original, Iterable<List<Partition>> pages) {
    TableName name = expected.table().name();
    Table model = GlueDefinitions.Recorded.of(original).glueTable();
    requireUnchanged(expected);
    if (model.partitionKeys().isEmpty()) {
      return;
    }
    boolean iceberg = expected.table().iceberg();
    // Glue takes partition calls only for a table with keys.
    if (iceberg) {
      update(
          name,
          table -> !table.partitionKeys().isEmpty() && unchanged(expected).test(Optional.of(table)),
          unchanged(expected),
          table -> GlueIcebergEntries.withKeys(table, model.partitionKeys()));
    }
    if (!partitionRows(expected, model.storageDescriptor()).replace(pages) && iceberg) {
      TableMetadata metadata =
          Pointer.target(expected.table()).isPresent()
              ? null
              : operations(expected.table()).current();
      update(
          name,
          table -> table.partitionKeys().isEmpty(),
          unchanged(expected),
          table -> GlueIcebergEntries.withoutKeys(table, metadata));
    }
  }

  /** Glue has no lock, and no condition on partition calls: each batch follows a fresh check. */
  private GluePartitions partitionRows(Entry expected, @Nullable StorageDescriptor model) {
    return new GluePartitions(
        glue, expected.table().name(), model, () -> requireUnchanged(expected));
  }

  private void requireUnchanged(Entry expected) {
    if (!unchanged(expected).test(get(expected.table().name()))) {
      throw GuardedUpdate.changed(expected.table().name());
    }
  }

  @Override
  public void rollBack(Entry expected, Entry original, HiveTable definition) {
    TableName name = expected.table().name();
    GlueDefinitions.Recorded recorded = GlueDefinitions.Recorded.of(original);
    TableInput hive =
        GlueDefinitions.restored(recorded.glueTable(), definition).toBuilder()
            .name(name.table())
            .build();
    update(name, shows(definition), unchanged(expected), table -> hive);
    createIndexes(name, recorded);
  }

  @Override
  public void recreate(Entry original, HiveTable definition) {
    GlueDefinitions.Recorded recorded = GlueDefinitions.Recorded.of(original);
    create(
        definition.name(),
        shows(definition),
        GlueDefinitions.restored(recorded.glueTable(), definition));
    createIndexes(definition.name(), recorded);
  }

  @Override
  public void alter(Entry expected, HiveTable definition) {
    TableName name = expected.table().name();
    update(
        name,
        table -> Versions.altered(GlueDefinitions.hiveTable(name, table), definition),
        unchanged(expected),
        table -> GlueDefinitions.restored(table, definition));
  }

  @Override
  public void changeParameters(Entry expected, UnaryOperator<Map<String, String>> change) {
    update(
        expected.table().name(),
        table -> change.apply(new TreeMap<>(table.parameters())).equals(table.parameters()),
        unchanged(expected),
        table ->
            GlueDefinitions.input(table)
                .parameters(change.apply(new TreeMap<>(table.parameters())))
                .build());
  }

  @Override
  public void relocate(Entry expected, HiveTable definition) {
    TableName name = expected.table().name();
    update(
        name,
        table -> Versions.relocated(GlueDefinitions.hiveTable(name, table), definition),
        unchanged(expected),
        table ->
            GlueDefinitions.input(table)
                .storageDescriptor(
                    GlueDefinitions.relocated(
                        table.storageDescriptor(), definition.location(), definition.layout()))
                .build());
  }

  @Override
  public void relocatePartitions(Entry expected, List<Partition> partitions) {
    requireUnchanged(expected);
    partitionRows(expected, null).relocate(partitions);
  }

  private static Predicate<Table> shows(HiveTable definition) {
    return table -> Versions.shows(GlueDefinitions.hiveTable(definition.name(), table), definition);
  }

  private static Predicate<Optional<Table>> unchanged(Entry expected) {
    TableName name = expected.table().name();
    return found ->
        found
            .filter(
                table ->
                    Versions.unchanged(
                        expected,
                        GlueDefinitions.hiveTable(name, table),
                        GlueDefinitions.created(table)))
            .isPresent();
  }

  private void createIndexes(TableName name, GlueDefinitions.Recorded recorded) {
    try {
      new PartitionIndexes(glue, name).create(recorded.indexes());
    } catch (CalveException e) {
      throw CalveException.failed(
          "%s is a Hive table again, but lacks partition indexes: create %s yourself. %s"
              .formatted(name, Json.text(recorded.indexes()), e.getMessage()),
          e);
    }
  }

  private void create(TableName name, Predicate<Table> applied, TableInput table) {
    new GuardedUpdate<>(name, () -> get(name), applied, Optional::isEmpty)
        .create(
            () ->
                glue.once(
                    "CreateTable",
                    name,
                    client ->
                        client.createTable(
                            r ->
                                r.catalogId(glue.id())
                                    .databaseName(name.database())
                                    .tableInput(GlueDefinitions.sendable(table)))));
  }

  private void update(
      TableName name,
      Predicate<Table> applied,
      Predicate<Optional<Table>> guard,
      Function<Table, TableInput> change) {
    new GuardedUpdate<>(name, () -> get(name), applied, guard)
        .alter(
            table ->
                glue.once(
                    "UpdateTable",
                    name,
                    client ->
                        client.updateTable(
                            r ->
                                r.catalogId(glue.id())
                                    .databaseName(name.database())
                                    .tableInput(GlueDefinitions.sendable(change.apply(table)))
                                    .versionId(table.versionId())
                                    // Glue keeps the Hive definition among the table's versions.
                                    // A mirror would use up the account's quota of those.
                                    .skipArchive(
                                        Pointer.iceberg(table.parameters())
                                            || table
                                                .parameters()
                                                .containsKey(MirrorStatus.MIRROR_OF)))));
  }

  private static Predicate<Optional<Table>> at(@Nullable String location) {
    return found -> found.filter(table -> Pointer.at(table.parameters(), location)).isPresent();
  }

  private Predicate<Table> reached(String location) {
    return table -> Pointer.reached(table.parameters(), location, io);
  }

  @Override
  public void close() {
    glue.close();
  }
}
