package dev.calve.catalog.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.catalog.CatalogContract;
import dev.calve.catalog.Catalogs;
import dev.calve.catalog.Fault;
import dev.calve.catalog.Samples;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.HiveTypes;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.sandbox.metastore.Metastore.Version;
import dev.calve.storage.StorageSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Types;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog contract, and what only a metastore does, against a real one. */
abstract class MetastoreContract extends CatalogContract {
  static final Map<String, String> RENAME = Map.of("calve.metastore.swap", "rename");

  dev.calve.sandbox.metastore.Metastore server;
  Wire wire;
  ThriftHiveMetastore.Client raw;

  abstract Version version();

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    server = dev.calve.sandbox.metastore.Metastore.in(folder).version(version()).start();
    warehouse = server.warehouse();
    wire = new Wire(server.port());
    // A test's own timeout cannot interrupt a socket.
    TSocket socket = new TSocket("127.0.0.1", server.port(), 180_000);
    socket.open();
    raw = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    raw.create_database(
        new Database(Samples.DATABASE, "", "file:" + warehouse.resolve("shop.db"), Map.of()));
    catalog = open(Map.of());
  }

  Catalog open(Map<String, String> conf) {
    return Catalogs.open(wire.uri(), conf, Map.of(), storage);
  }

  @AfterAll
  void stop() throws IOException {
    server.close();
    wire.close();
  }

  @Override
  protected void create(HiveTable table, List<Partition> partitions) throws Exception {
    Table blank = new Table();
    blank.setSd(new StorageDescriptor());
    raw.create_table(Definitions.restored(blank, table));
    for (Partition partition : partitions) {
      raw.add_partition(
          new org.apache.hadoop.hive.metastore.api.Partition(
              partition.values(),
              Samples.DATABASE,
              table.name().table(),
              0,
              0,
              Definitions.storage(blank.getSd(), partition.location(), partition.layout()),
              Map.of()));
    }
  }

  Table rawTable(TableName name) throws Exception {
    return raw.get_table_req(new GetTableRequest(name.database(), name.table())).getTable();
  }

  @Override
  protected void set(TableName name, String key, String value) throws Exception {
    Table table = rawTable(name);
    table.putToParameters(key, value);
    raw.alter_table(name.database(), name.table(), table);
  }

  @Override
  protected void rename(TableName from, TableName to) throws Exception {
    raw.alter_table(from.database(), from.table(), Definitions.named(rawTable(from), to));
  }

  @Override
  protected AtomicInteger inject(Fault fault, int times) {
    return wire.inject(fault, request -> request.contains("alter_table"), times);
  }

  @Test
  void theNextIcebergWriterPassesThePositionalCheck() throws Exception {
    Entry hive = newHive();
    TableName name = hive.table().name();
    convert(hive);
    iceberg(name).updateSchema().addColumn("price", Types.DecimalType.of(9, 2)).commit();
    Table table = rawTable(name);
    table
        .getSd()
        .setCols(
            iceberg(name).schema().columns().stream()
                .map(field -> new FieldSchema(field.name(), HiveTypes.name(field.type()), null))
                .toList());

    raw.alter_table(name.database(), name.table(), table);

    assertThat(rawTable(name).getParameters())
        .containsEntry("storage_handler", "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler")
        .containsEntry("external.table.purge", "false");
  }

  @Test
  void partitionsComeInPages() throws Exception {
    Entry hive = newHive("1", "2", "3", "4", "5");
    List<Integer> sizes = new ArrayList<>();

    open(Map.of("hive.metastore.batch.retrieve.max", "2"))
        .partitions(hive.table(), page -> sizes.add(page.size()));

    assertThat(sizes).containsExactly(2, 2, 1);
  }

  @Test
  void waitsForAnotherWritersLockAndLeavesNoneBehind() throws Exception {
    Entry hive = newHive();
    TableName name = hive.table().name();
    TableMetadata staged = Samples.stage(storage, hive.table());
    MetastoreClient other =
        new MetastoreClient(
            new MetastoreSettings(server.uri(), new StorageSettings(Map.of(), Map.of())));

    try (TableLock held = TableLock.take(other, name)) {
      assertThatThrownBy(
              () ->
                  open(Map.of("calve.metastore.lock-timeout", "1ms"))
                      .cutOver(hive, staged, Map.of()))
          .hasMessageContainingAll("Cannot lock " + name, "is held by");
      held.confirm();
    }
    AtomicInteger left =
        wire.inject(Fault.REPLY_LOST, request -> request.contains("\u0004lock"), 1);
    catalog.cutOver(hive, staged, Map.of());

    assertThat(left).hasValue(0);
    assertThat(raw.show_locks(new ShowLocksRequest()).getLocks())
        .noneMatch(lock -> name.table().equals(lock.getTablename()));
  }

  @Test
  void theRenameSwapLeavesNoKeysMovesNoFileAndGoesBack() throws Exception {
    Entry hive = newHive("1", "2");
    TableName name = hive.table().name();

    open(RENAME).cutOver(hive, Samples.stage(storage, hive.table()), Samples.MARKS);

    assertThat(entry(name).table().partitionKeys()).isEmpty();
    assertThat(entry(name).table().layout().columns()).hasSize(6);
    assertThat(Samples.partitions(catalog, name)).hasSize(2);
    assertThat(catalog.tables(Samples.DATABASE))
        .noneMatch(table -> table.table().contains("__calve"));
    assertThat(entry(RenameSwap.hiveSide(name)).table().managed()).isFalse();
    iceberg(name).updateProperties().set("a", "b").commit();

    catalog.replacePartitions(
        entry(hive.table().name()), hive, List.of(List.of(Samples.partition(hive.table(), "2"))));
    catalog.rollBack(entry(name), hive, hive.table());

    assertThat(entry(name).table()).isEqualTo(hive.table());
    assertThat(Samples.partitions(catalog, name)).hasSize(1);
    assertThat(raw.get_all_tables(Samples.DATABASE))
        .noneMatch(table -> table.startsWith(name.table() + "__"));
    assertThat(sourceFiles(hive)).isEqualTo(2);
  }

  @Test
  void aSwapThatDiedBetweenItsRenamesIsFinishedByTheNextLook() throws Exception {
    Entry hive = newHive("1");
    TableName name = hive.table().name();
    AtomicInteger left =
        wire.inject(
            Fault.REQUEST_LOST,
            request -> request.contains("alter_table") && request.contains("__calve_iceberg"),
            100);
    TableMetadata staged = Samples.stage(storage, hive.table());
    assertThatThrownBy(() -> open(RENAME).cutOver(hive, staged, Samples.MARKS))
        .isInstanceOf(CommitStateUnknownException.class);
    left.set(0);
    assertThat(raw.get_all_tables(Samples.DATABASE)).doesNotContain(name.table());

    assertThat(catalog.tables(Samples.DATABASE)).contains(name);
    assertThat(pointer(name)).isEqualTo(staged.metadataFileLocation());

    catalog.replacePartitions(entry(hive.table().name()), hive, List.of());
    assertThat(raw.get_all_tables(Samples.DATABASE))
        .noneMatch(table -> table.startsWith(name.table() + "__"));
    assertThat(sourceFiles(hive)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableSwappedByRenameCanBeRenamed(boolean rollBack) throws Exception {
    Entry hive = newHive("1", "2");
    TableName old = hive.table().name();
    open(RENAME).cutOver(hive, Samples.stage(storage, hive.table()), Samples.MARKS);
    TableName renamed = renameAndReuse(hive);
    assertThat(days(renamed)).containsExactly("1", "2");

    Entry expected = entry(renamed);
    catalog.replacePartitions(
        expected,
        hive,
        rollBack ? List.of(List.of(Samples.partition(hive.table(), "2"))) : List.of());
    if (rollBack) {
      catalog.rollBack(
          expected,
          hive,
          Samples.at(hive.table(), renamed, hive.table().location(), Samples.LAYOUT));
    }

    assertThat(entry(renamed).table().iceberg()).isEqualTo(!rollBack);
    assertThat(days(renamed)).isEqualTo(rollBack ? List.of("2") : List.of());
    assertThat(days(old)).containsExactly("successor");
    assertThat(raw.get_all_tables(Samples.DATABASE))
        .noneMatch(
            table ->
                table.startsWith(old.table() + "__") || table.startsWith(renamed.table() + "__"));
    assertThat(sourceFiles(hive)).isEqualTo(2);
  }

  @Test
  void aRenamedTableNeverTakesItsSuccessorsHiveEntry() throws Exception {
    Entry hive = newHive("1");
    TableName old = hive.table().name();
    open(RENAME).cutOver(hive, Samples.stage(storage, hive.table()), Samples.MARKS);
    TableName renamed = renameAndReuse(hive);
    Entry successor = entry(old);
    TableMetadata staged = Samples.stage(storage, successor.table());
    assertThatThrownBy(() -> open(RENAME).cutOver(successor, staged, Samples.MARKS))
        .hasMessageContaining("belongs to an earlier table");
    catalog.unregister(RenameSwap.hiveSide(old));
    open(RENAME).cutOver(successor, staged, Samples.MARKS);

    Entry expected = entry(renamed);
    catalog.replacePartitions(expected, hive, List.of());
    catalog.replacePartitions(
        expected, hive, List.of(List.of(Samples.partition(hive.table(), "1"))));
    catalog.rollBack(
        expected, hive, Samples.at(hive.table(), renamed, hive.table().location(), Samples.LAYOUT));

    assertThat(days(renamed)).containsExactly("1");
    assertThat(days(old)).containsExactly("successor");
    catalog.replacePartitions(entry(old), successor, List.of());
  }
}
