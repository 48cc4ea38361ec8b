package dev.calve.e2e.rollback;

import dev.calve.e2e.harness.Thrift;
import dev.calve.e2e.harness.Warehouse;
import dev.calve.sandbox.spark.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.PartitionInput;
import software.amazon.awssdk.services.glue.model.TableInput;

/**
 * Stock Spark has no Hive client for Glue. So a database's entries are copied to the shared
 * metastore before each statement, and what the statement changed is copied back.
 */
final class SparkOnGlue {
  private static final String POINTER = "metadata_location";

  private record Entry(TableInput table, Set<PartitionInput> partitions) {}

  private final GlueClient glue;
  private final String database;
  private Map<String, Entry> copied = Map.of();

  SparkOnGlue(GlueClient glue, String database) {
    this.glue = glue;
    this.database = database;
  }

  Rows sql(String statement) {
    Map<String, Entry> inGlue = readGlue();
    forChanges(copied, inGlue, this::dropFromMetastore, this::createInMetastore);
    Map<String, Entry> before = readMetastore();
    Rows rows = Warehouse.onSharedSpark(statement);
    forChanges(
        before,
        readMetastore(),
        name -> glue.deleteTable(r -> r.databaseName(database).name(name)),
        entry -> createInGlue(asIcebergCommits(entry, inGlue)));
    copied = readGlue();
    return rows;
  }

  private static void forChanges(
      Map<String, Entry> before,
      Map<String, Entry> after,
      Consumer<String> drop,
      Consumer<Entry> create) {
    before.keySet().stream()
        .filter(name -> !before.get(name).equals(after.get(name)))
        .forEach(drop);
    after.values().stream().filter(entry -> !before.containsValue(entry)).forEach(create);
  }

  /** Iceberg's Glue catalog moves the pointer and keeps the rest, also under a new name. */
  private static Entry asIcebergCommits(Entry changed, Map<String, Entry> inGlue) {
    Map<String, String> now = changed.table().parameters();
    if (!now.containsKey(POINTER)) {
      return changed;
    }
    Entry old =
        inGlue.values().stream()
            .filter(entry -> location(entry).equals(location(changed)))
            .findFirst()
            .orElseThrow();
    Map<String, String> parameters = new HashMap<>(old.table().parameters());
    parameters.put(POINTER, now.get(POINTER));
    String name = changed.table().name();
    return new Entry(
        old.table().toBuilder().name(name).parameters(parameters).build(),
        name.equals(old.table().name()) ? old.partitions() : Set.of());
  }

  private static String location(Entry entry) {
    return entry.table().storageDescriptor().location();
  }

  private Map<String, Entry> readGlue() {
    Map<String, Entry> entries = new HashMap<>();
    for (var table : glue.getTables(r -> r.databaseName(database)).tableList()) {
      entries.put(
          table.name(),
          new Entry(
              TableInput.builder()
                  .name(table.name())
                  .owner(table.owner())
                  .tableType(table.tableType())
                  .parameters(table.parameters())
                  .partitionKeys(table.partitionKeys())
                  .storageDescriptor(table.storageDescriptor())
                  .build(),
              glue
                  .getPartitions(r -> r.databaseName(database).tableName(table.name()))
                  .partitions()
                  .stream()
                  .map(row -> partition(row.values(), row.storageDescriptor()))
                  .collect(Collectors.toSet())));
    }
    return entries;
  }

  private void createInGlue(Entry entry) {
    glue.createTable(r -> r.databaseName(database).tableInput(entry.table()));
    for (PartitionInput row : entry.partitions()) {
      glue.createPartition(
          r -> r.databaseName(database).tableName(entry.table().name()).partitionInput(row));
    }
  }

  private Map<String, Entry> readMetastore() {
    Map<String, Entry> entries = new HashMap<>();
    for (String name : Thrift.call(client -> client.get_all_tables(database))) {
      Table table = Thrift.table(database, name);
      entries.put(
          name,
          new Entry(
              TableInput.builder()
                  .name(name)
                  .owner(table.getOwner())
                  .tableType(table.getTableType())
                  .parameters(table.getParameters())
                  .partitionKeys(columns(table.getPartitionKeys()))
                  .storageDescriptor(forGlue(table.getSd()))
                  .build(),
              Thrift.call(client -> client.get_partitions(database, name, (short) -1)).stream()
                  .map(row -> partition(row.getValues(), forGlue(row.getSd())))
                  .collect(Collectors.toSet())));
    }
    return entries;
  }

  private void dropFromMetastore(String name) {
    Thrift.call(
        client -> {
          client.drop_table(database, name, /* deleteData= */ false);
          return null;
        });
  }

  private void createInMetastore(Entry entry) {
    TableInput input = entry.table();
    Table table = new Table();
    table.setDbName(database);
    table.setTableName(input.name());
    table.setOwner(input.owner());
    table.setTableType(input.tableType());
    table.setParameters(input.parameters());
    table.setPartitionKeys(fields(input.partitionKeys()));
    table.setSd(forMetastore(input.storageDescriptor()));
    List<Partition> rows =
        entry.partitions().stream()
            .filter(row -> !input.partitionKeys().isEmpty())
            .map(
                row ->
                    new Partition(
                        row.values(),
                        database,
                        input.name(),
                        0,
                        0,
                        forMetastore(row.storageDescriptor()),
                        Map.of()))
            .toList();
    Thrift.call(
        client -> {
          client.create_table(table);
          return client.add_partitions(rows);
        });
  }

  private static PartitionInput partition(
      List<String> values, software.amazon.awssdk.services.glue.model.StorageDescriptor storage) {
    return PartitionInput.builder().values(values).storageDescriptor(storage).build();
  }

  private static software.amazon.awssdk.services.glue.model.StorageDescriptor forGlue(
      StorageDescriptor storage) {
    return software.amazon.awssdk.services.glue.model.StorageDescriptor.builder()
        .location(storage.getLocation())
        .columns(columns(storage.getCols()))
        .inputFormat(storage.getInputFormat())
        .outputFormat(storage.getOutputFormat())
        .serdeInfo(
            serde ->
                serde
                    .serializationLibrary(storage.getSerdeInfo().getSerializationLib())
                    .parameters(storage.getSerdeInfo().getParameters()))
        .build();
  }

  private static StorageDescriptor forMetastore(
      software.amazon.awssdk.services.glue.model.StorageDescriptor given) {
    var serde =
        Objects.requireNonNullElse(
            given.serdeInfo(),
            software.amazon.awssdk.services.glue.model.SerDeInfo.builder().build());
    StorageDescriptor storage = new StorageDescriptor();
    storage.setLocation(given.location());
    storage.setCols(fields(given.columns()));
    storage.setInputFormat(given.inputFormat());
    storage.setOutputFormat(given.outputFormat());
    storage.setSerdeInfo(new SerDeInfo(null, serde.serializationLibrary(), serde.parameters()));
    return storage;
  }

  private static List<Column> columns(List<FieldSchema> fields) {
    return fields.stream()
        .map(field -> Column.builder().name(field.getName()).type(field.getType()).build())
        .toList();
  }

  private static List<FieldSchema> fields(List<Column> columns) {
    return columns.stream()
        .map(column -> new FieldSchema(column.name(), column.type(), null))
        .toList();
  }
}
