package dev.calve.catalog.metastore;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.Original;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.CalveException;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.nio.charset.StandardCharsets;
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
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TJSONProtocol;
import org.jspecify.annotations.Nullable;

/** Translates between Thrift's tables and calve's. */
final class Definitions {
  private Definitions() {}

  static TableName name(Table table) {
    return new TableName(table.getDbName(), table.getTableName());
  }

  static Entry entry(Table table) {
    HiveTable hive = hiveTable(table);
    try {
      byte[] whole = new TSerializer(new TJSONProtocol.Factory()).serialize(table);
      return new Entry(
          hive,
          Versions.of(hive, table.getCreateTime()),
          Original.wrap(Original.Kind.METASTORE, new String(whole, StandardCharsets.UTF_8)));
    } catch (TException e) {
      throw CalveException.failed("Cannot record the definition of " + hive.name() + ".", e);
    }
  }

  static Table original(Entry entry) {
    try {
      Table table = new Table();
      new TDeserializer(new TJSONProtocol.Factory())
          .deserialize(
              table,
              Original.unwrap(Original.Kind.METASTORE, entry).getBytes(StandardCharsets.UTF_8));
      return table;
    } catch (TException e) {
      throw CalveException.failed(
          "The recorded definition of %s is damaged.".formatted(entry.table().name()), e);
    }
  }

  static HiveTable hiveTable(Table table) {
    Map<String, String> parameters = parameters(table.getParameters());
    String type = Objects.toString(table.getTableType(), "MANAGED_TABLE");
    boolean external = "true".equalsIgnoreCase(parameters.get(Parameters.EXTERNAL));
    return new HiveTable(
        name(table),
        type,
        !type.equals("VIRTUAL_VIEW") && (!external || Parameters.purges(parameters)),
        table.getOwner(),
        location(table.getSd()),
        layout(table.getSd()),
        columns(table.getPartitionKeys()),
        parameters);
  }

  static View view(Table table) {
    return new View(
        hiveTable(table),
        Objects.toString(table.getViewOriginalText(), ""),
        Objects.toString(table.getViewExpandedText(), ""),
        Instant.ofEpochSecond(table.getCreateTime()));
  }

  static String location(@Nullable StorageDescriptor storage) {
    return storage == null ? "" : Objects.toString(storage.getLocation(), "");
  }

  static Layout layout(@Nullable StorageDescriptor given) {
    StorageDescriptor storage = Objects.requireNonNullElseGet(given, StorageDescriptor::new);
    SerDeInfo serde = Objects.requireNonNullElseGet(storage.getSerdeInfo(), SerDeInfo::new);
    return new Layout(
        columns(storage.getCols()),
        Objects.toString(storage.getInputFormat(), ""),
        Objects.toString(storage.getOutputFormat(), ""),
        Objects.toString(serde.getSerializationLib(), ""),
        parameters(serde.getParameters()),
        storage.isSetBucketCols() ? List.copyOf(storage.getBucketCols()) : List.of());
  }

  /** A copy that can be changed. */
  static Map<String, String> parameters(@Nullable Map<String, String> given) {
    return given == null ? new TreeMap<>() : new TreeMap<>(given);
  }

  private static List<Column> columns(@Nullable List<FieldSchema> fields) {
    return fields == null
        ? List.of()
        : fields.stream()
            .map(field -> new Column(field.getName(), field.getType(), field.getComment()))
            .toList();
  }

  /** The original, with everything that a definition says. */
  static Table restored(Table original, HiveTable definition) {
    Table table = named(original, definition.name());
    table.setTableType(definition.type());
    table.setOwner(definition.owner());
    table.setPartitionKeys(fields(definition.partitionKeys()));
    table.setParameters(new TreeMap<>(definition.properties()));
    table.setSd(storage(original.getSd(), definition.location(), definition.layout()));
    return table;
  }

  /** A copy under another name. */
  static Table named(Table table, TableName name) {
    Table copy = table.deepCopy();
    copy.setDbName(name.database());
    copy.setTableName(name.table());
    copy.unsetId();
    return copy;
  }

  static void relocate(StorageDescriptor storage, String location, Layout layout) {
    storage.setLocation(location);
    if (storage.isSetSerdeInfo()) {
      SerDeInfo serde = storage.getSerdeInfo();
      serde.setParameters(Parameters.withPath(parameters(serde.getParameters()), layout));
    }
  }

  /** The model gives what a layout does not hold, such as the sort order. */
  static StorageDescriptor storage(StorageDescriptor model, String location, Layout layout) {
    StorageDescriptor storage = model.deepCopy();
    storage.setLocation(orNull(location));
    storage.setCols(fields(layout.columns()));
    storage.setInputFormat(orNull(layout.inputFormat()));
    storage.setOutputFormat(orNull(layout.outputFormat()));
    if (!storage.isSetSerdeInfo()) {
      storage.setSerdeInfo(new SerDeInfo());
    }
    storage.getSerdeInfo().setSerializationLib(orNull(layout.serde()));
    storage.getSerdeInfo().setParameters(new TreeMap<>(layout.serdeProperties()));
    storage.setBucketCols(new ArrayList<>(layout.bucketColumns()));
    if (layout.bucketColumns().isEmpty() && model.getBucketColsSize() > 0) {
      storage.setNumBuckets(-1);
      storage.setSortCols(new ArrayList<>());
    }
    return storage;
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  private static List<FieldSchema> fields(List<Column> columns) {
    return columns.stream()
        .map(column -> new FieldSchema(column.name(), column.type(), column.comment()))
        .toList();
  }
}
