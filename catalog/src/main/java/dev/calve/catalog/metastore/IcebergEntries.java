package dev.calve.catalog.metastore;

import dev.calve.catalog.commit.HiveTypes;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.Json;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Entries as Iceberg's own Hive catalog writes them, with the fence against old clients. */
final class IcebergEntries {
  private static final String HANDLER = "storage_handler";
  private static final String ICEBERG_CLASSES = "org.apache.iceberg.mr.hive.HiveIceberg";
  private static final int LONGEST_VALUE = 32_672;

  private IcebergEntries() {}

  static Table converted(Table hive, TableMetadata staged, Map<String, String> calveParameters) {
    Table table = hive.deepCopy();
    table.setTableType(Parameters.EXTERNAL_TABLE);
    Map<String, String> parameters = new TreeMap<>(hive.getParameters());
    parameters.putAll(staged.properties());
    table.setParameters(fence(parameters, calveParameters));
    return describe(table, staged, Pointer.of(staged));
  }

  /**
   * An entry without the fence: Iceberg's clients follow the pointer, and others still read Hive.
   */
  static Table pointed(Table hive, TableMetadata staged, Map<String, String> calveParameters) {
    Table table = hive.deepCopy();
    table.setTableType(Parameters.EXTERNAL_TABLE);
    table.setParameters(Parameters.external(hive.getParameters()));
    table.getParameters().putAll(calveParameters);
    Pointer.move(table.getParameters(), Pointer.of(staged));
    return table;
  }

  static Map<String, String> fence(
      Map<String, String> parameters, Map<String, String> calveParameters) {
    Map<String, String> fenced = Parameters.fenced(parameters, calveParameters);
    fenced.put(HANDLER, ICEBERG_CLASSES + "StorageHandler");
    return fenced;
  }

  static boolean fenced(Map<String, String> parameters) {
    return parameters.containsKey(HANDLER) && Parameters.fencesSpark(parameters);
  }

  static Table created(
      TableName name, String owner, TableMetadata staged, Map<String, String> calveParameters) {
    Table table = new Table();
    table.setDbName(name.database());
    table.setTableName(name.table());
    table.setOwner(owner);
    table.setPartitionKeys(new ArrayList<>());
    table.setParameters(new TreeMap<>());
    return converted(table, staged, calveParameters);
  }

  static Table committed(Table current, TableMetadata base, TableMetadata next, String location) {
    Table table = current.deepCopy();
    Map<String, String> parameters = table.getParameters();
    base.properties().keySet().stream()
        .filter(key -> !next.properties().containsKey(key))
        .forEach(key -> parameters.remove(parameterFor(key)));
    parameters.putAll(next.properties());

    parameters.remove("COLUMN_STATS_ACCURATE");
    Parameters.refence(parameters);
    if (next.propertyAsBoolean(
        TableProperties.ENGINE_HIVE_ENABLED, parameters.containsKey(HANDLER))) {
      parameters.put(HANDLER, ICEBERG_CLASSES + "StorageHandler");
    } else {
      parameters.remove(HANDLER);
    }
    return describe(table, next, location);
  }

  private static String parameterFor(String property) {
    return property.equals(TableProperties.GC_ENABLED) ? Parameters.PURGE : property;
  }

  private static Table describe(Table table, TableMetadata metadata, String location) {
    Map<String, String> parameters = table.getParameters();
    String collects = parameters.remove(TableProperties.GC_ENABLED);
    if (collects != null) {
      parameters.put(Parameters.PURGE, collects);
    }
    Pointer.move(parameters, location);
    parameters.put("transient_lastDdlTime", Long.toString(Instant.now().getEpochSecond()));
    summarise(parameters, metadata);
    parameters.values().removeIf(value -> value.length() > LONGEST_VALUE);
    table.setSd(storage(table, metadata));
    return table;
  }

  private static void summarise(Map<String, String> parameters, TableMetadata metadata) {
    Snapshot snapshot = metadata.currentSnapshot();
    Map<String, String> summary =
        snapshot == null || snapshot.summary() == null ? Map.of() : snapshot.summary();
    put(parameters, TableProperties.UUID, metadata.uuid());
    put(parameters, "numFiles", summary.get(SnapshotSummary.TOTAL_DATA_FILES_PROP));
    put(parameters, "numRows", summary.get(SnapshotSummary.TOTAL_RECORDS_PROP));
    put(parameters, "totalSize", summary.get(SnapshotSummary.TOTAL_FILE_SIZE_PROP));
    put(parameters, TableProperties.SNAPSHOT_COUNT, metadata.snapshots().size());
    put(
        parameters,
        TableProperties.CURRENT_SNAPSHOT_ID,
        snapshot == null ? null : snapshot.snapshotId());
    put(
        parameters,
        TableProperties.CURRENT_SNAPSHOT_TIMESTAMP,
        snapshot == null ? null : snapshot.timestampMillis());
    put(
        parameters,
        TableProperties.CURRENT_SNAPSHOT_SUMMARY,
        snapshot == null ? null : Json.text(summary));
    put(parameters, TableProperties.CURRENT_SCHEMA, SchemaParser.toJson(metadata.schema()));
    put(
        parameters,
        TableProperties.DEFAULT_PARTITION_SPEC,
        metadata.spec().isPartitioned() ? PartitionSpecParser.toJson(metadata.spec()) : null);
    put(
        parameters,
        TableProperties.DEFAULT_SORT_ORDER,
        metadata.sortOrder().isSorted() ? SortOrderParser.toJson(metadata.sortOrder()) : null);
  }

  private static void put(Map<String, String> parameters, String key, @Nullable Object value) {
    if (value == null) {
      parameters.remove(key);
    } else {
      parameters.put(key, value.toString());
    }
  }

  private static StorageDescriptor storage(Table table, TableMetadata metadata) {
    boolean handled = table.getParameters().containsKey(HANDLER);
    StorageDescriptor storage = new StorageDescriptor();
    storage.setLocation(metadata.location());
    storage.setCols(columns(table, metadata.schema()));
    storage.setInputFormat(
        handled ? ICEBERG_CLASSES + "InputFormat" : "org.apache.hadoop.mapred.FileInputFormat");
    storage.setOutputFormat(
        handled ? ICEBERG_CLASSES + "OutputFormat" : "org.apache.hadoop.mapred.FileOutputFormat");
    storage.setSerdeInfo(
        new SerDeInfo(
            null,
            handled
                ? ICEBERG_CLASSES + "SerDe"
                : "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            new TreeMap<>()));
    return storage;
  }

  /**
   * Leaves out what the partition keys already name, but only at the end: the next Iceberg writer
   * lists every column, and the metastore compares the two lists by position.
   */
  private static List<FieldSchema> columns(Table table, Schema schema) {
    List<FieldSchema> columns = new ArrayList<>();
    for (Types.NestedField field : schema.columns()) {
      columns.add(
          new FieldSchema(field.name(), HiveTypes.name(field.type()), HiveTypes.comment(field)));
    }
    List<FieldSchema> keys = Objects.requireNonNullElse(table.getPartitionKeys(), List.of());
    while (!columns.isEmpty()
        && keys.stream()
            .map(FieldSchema::getName)
            .anyMatch(columns.get(columns.size() - 1).getName()::equalsIgnoreCase)) {
      columns.remove(columns.size() - 1);
    }
    return columns;
  }
}
