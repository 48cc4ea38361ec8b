package dev.calve.catalog.glue;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Entry;
import dev.calve.catalog.commit.EntryOperations;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.storage.Storage;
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
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.GetDatabasesResponse;
import software.amazon.awssdk.services.glue.model.GetTableResponse;
import software.amazon.awssdk.services.glue.model.GetTablesResponse;
import software.amazon.awssdk.services.glue.model.InvalidInputException;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Glue. Every update is guarded by the {@code VersionId} of a reading made just before. */
public final class GlueCatalog implements Catalog {
  private final Glue glue;
  private final GlueFindings findings;
  private final FileIO io;

  private GlueCatalog(Glue glue, FileIO io) {
    this.glue = glue;
    this.findings = new GlueFindings(glue);
    this.io = io;
  }

  public static Catalog open(StorageSettings settings, Storage storage) {
    return new GlueCatalog(new Glue(settings), storage.io());
  }

  @Override
  public Kind kind() {
    return Kind.GLUE;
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
    String stored = database.toLowerCase(Locale.ROOT);
    Set<TableName> names = new TreeSet<>();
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
        page ->
            page.tableList().forEach(table -> names.add(new TableName(database, table.name()))));
    return List.copyOf(names);
  }

  @Override
  public Optional<Entry> find(TableName name) {
    return get(name)
        .map(table -> GlueDefinitions.entry(name, table, indexes(name, table)))
        .map(entry -> LostMarks.recover(entry, io));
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
  public void partitions(TableName name, Consumer<List<Partition>> pages) {
    Table table = require(name);
    boolean keyless = table.partitionKeys().isEmpty();
    if (keyless && !Pointer.iceberg(table.parameters())) {
      return;
    }
    try {
      new GluePartitions(glue, name, null).list(pages);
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
  public void cutOver(Entry expected, TableMetadata staged, Map<String, String> marks) {
    TableName name = expected.table().name();
    Predicate<Optional<Table>> unchanged =
        found ->
            found
                .filter(table -> GlueDefinitions.version(name, table).equals(expected.version()))
                .isPresent();
    PartitionIndexes partitionIndexes = new PartitionIndexes(glue, name);
    List<PartitionIndexes.Index> indexes =
        get(name).map(table -> indexes(name, table)).orElse(List.of());
    if (!indexes.isEmpty()) {
      note(name, unchanged, Json.text(indexes));
    }
    try {
      if (!indexes.isEmpty()) {
        partitionIndexes.deleteAll();
      }
      update(
          name,
          reached(Pointer.of(staged)),
          unchanged,
          hive -> GlueIcebergEntries.converted(hive, staged, marks));
    } catch (CalveException | CommitFailedException failure) {
      if (!indexes.isEmpty()) {
        putBack(name, indexes, failure);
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

  private void putBack(
      TableName name, List<PartitionIndexes.Index> indexes, RuntimeException failure) {
    Predicate<Optional<Table>> hive =
        found -> found.filter(table -> !table.partitionKeys().isEmpty()).isPresent();
    try {
      if (hive.test(get(name))) {
        new PartitionIndexes(glue, name).create(indexes);
        note(name, hive, null);
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  private void note(TableName name, Predicate<Optional<Table>> guard, @Nullable String indexes) {
    update(
        name,
        table -> Objects.equals(indexes, table.parameters().get(PartitionIndexes.NOTE)),
        guard,
        table -> {
          Map<String, String> parameters = new TreeMap<>(table.parameters());
          parameters.compute(PartitionIndexes.NOTE, (key, old) -> indexes);
          return GlueDefinitions.input(table).parameters(parameters).build();
        });
  }

  @Override
  public TableOperations operations(TableName name) {
    return new EntryOperations(
        this,
        name,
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
      TableName name, @Nullable String owner, TableMetadata staged, Map<String, String> marks) {
    Table blank = Table.builder().name(name.table()).owner(owner).build();
    create(name, reached(Pointer.of(staged)), GlueIcebergEntries.converted(blank, staged, marks));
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
  public void replacePartitions(Entry original, Iterable<List<Partition>> pages) {
    TableName name = original.table().name();
    Table model = GlueDefinitions.Whole.of(original).glueTable();
    if (model.partitionKeys().isEmpty()) {
      return;
    }
    boolean iceberg = Pointer.iceberg(require(name).parameters());
    // Glue takes partition calls only for a table with keys.
    if (iceberg) {
      setKeys(name, model);
    }
    if (!new GluePartitions(glue, name, model.storageDescriptor()).replace(pages) && iceberg) {
      TableMetadata metadata = operations(name).current();
      update(
          name,
          table -> table.partitionKeys().isEmpty(),
          found -> found.filter(table -> Pointer.iceberg(table.parameters())).isPresent(),
          table ->
              table.partitionKeys().isEmpty()
                  ? GlueDefinitions.input(table).build()
                  : GlueIcebergEntries.withoutKeys(table, metadata));
    }
  }

  private void setKeys(TableName name, Table model) {
    update(
        name,
        table -> !table.partitionKeys().isEmpty(),
        found -> found.filter(table -> Pointer.iceberg(table.parameters())).isPresent(),
        table -> GlueIcebergEntries.withKeys(table, model.partitionKeys()));
  }

  @Override
  public void restore(Entry original, HiveTable definition, @Nullable String metadataLocation) {
    TableName name = definition.name();
    GlueDefinitions.Whole whole = GlueDefinitions.Whole.of(original);
    TableInput hive = GlueDefinitions.restored(whole.glueTable(), definition);
    Predicate<Table> restored =
        table -> Versions.shows(GlueDefinitions.hiveTable(name, table), definition);
    if (metadataLocation == null) {
      create(name, restored, hive);
    } else {
      update(name, restored, at(metadataLocation), table -> hive);
    }
    try {
      new PartitionIndexes(glue, name).create(whole.indexes());
    } catch (CalveException e) {
      throw CalveException.failed(
          "%s is a Hive table again, but lacks partition indexes: create %s yourself. %s"
              .formatted(name, Json.text(whole.indexes()), e.getMessage()),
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
                                    .tableInput(table))));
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
                                    .tableInput(change.apply(table))
                                    .versionId(table.versionId())
                                    // Glue keeps the Hive definition among the table's versions.
                                    .skipArchive(Pointer.iceberg(table.parameters())))));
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
