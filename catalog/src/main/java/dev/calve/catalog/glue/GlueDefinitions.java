package dev.calve.catalog.glue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.Original;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.Json;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.SchemaReference;
import software.amazon.awssdk.services.glue.model.SerDeInfo;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Translates between Glue's tables and calve's. */
final class GlueDefinitions {
  /** All that is needed to restore an entry. */
  record Recorded(JsonNode table, List<PartitionIndexes.Index> indexes) {
    static Recorded of(Entry entry) {
      return Json.read(Original.unwrap(Original.Kind.GLUE, entry), Recorded.class);
    }

    Table glueTable() {
      return Json.mapper().convertValue(table, Table.serializableBuilderClass()).build();
    }
  }

  private GlueDefinitions() {}

  static Entry entry(TableName name, Table table, List<PartitionIndexes.Index> indexes) {
    Recorded recorded = new Recorded(Json.mapper().valueToTree(table.toBuilder()), indexes);
    HiveTable hive = hiveTable(name, table);
    // The version is not VersionId, which also rises when an insert updates the statistics.
    return new Entry(
        hive,
        Versions.of(hive, created(table)),
        Original.wrap(Original.Kind.GLUE, Json.text(recorded)));
  }

  static View view(TableName name, Table table) {
    return new View(
        hiveTable(name, table),
        Objects.toString(table.viewOriginalText(), ""),
        Objects.toString(table.viewExpandedText(), ""),
        Instant.ofEpochSecond(created(table)));
  }

  static long created(Table table) {
    return table.createTime() == null ? 0 : table.createTime().getEpochSecond();
  }

  static HiveTable hiveTable(TableName name, Table table) {
    Map<String, String> properties = new TreeMap<>(table.parameters());
    properties.remove(PartitionIndexes.DELETED);
    if (table.description() != null && !table.description().isEmpty()) {
      properties.putIfAbsent(Parameters.COMMENT, table.description());
    }
    String type = Objects.toString(table.tableType(), "");
    // Glue's Hive client goes by the parameter, and by the type only where there is none.
    String flag = properties.get(Parameters.EXTERNAL);
    boolean external =
        flag != null
            ? flag.equalsIgnoreCase("true")
            : type.equalsIgnoreCase(Parameters.EXTERNAL_TABLE);
    return new HiveTable(
        name,
        type,
        !external && !type.equalsIgnoreCase("VIRTUAL_VIEW"),
        table.owner(),
        location(table.storageDescriptor()),
        layout(table.storageDescriptor()),
        columns(table.partitionKeys()),
        properties);
  }

  static String location(@Nullable StorageDescriptor storage) {
    return storage == null ? "" : Objects.toString(storage.location(), "");
  }

  private static StorageDescriptor orEmpty(@Nullable StorageDescriptor storage) {
    return storage != null ? storage : StorageDescriptor.builder().build();
  }

  private static SerDeInfo serde(StorageDescriptor storage) {
    return storage.serdeInfo() != null ? storage.serdeInfo() : SerDeInfo.builder().build();
  }

  static Layout layout(@Nullable StorageDescriptor given) {
    StorageDescriptor storage = orEmpty(given);
    return new Layout(
        columns(storage.columns()),
        Objects.toString(storage.inputFormat(), ""),
        Objects.toString(storage.outputFormat(), ""),
        Objects.toString(serde(storage).serializationLibrary(), ""),
        new TreeMap<>(serde(storage).parameters()),
        List.copyOf(storage.bucketColumns()));
  }

  private static List<Column> columns(
      List<software.amazon.awssdk.services.glue.model.Column> columns) {
    return columns.stream()
        .map(
            column ->
                new Column(column.name(), Objects.toString(column.type(), ""), column.comment()))
        .toList();
  }

  /** An update replaces the whole definition, so it starts from every field that is there. */
  static TableInput.Builder input(Table table) {
    return TableInput.builder()
        .name(table.name())
        .description(table.description())
        .owner(table.owner())
        .lastAccessTime(table.lastAccessTime())
        .lastAnalyzedTime(table.lastAnalyzedTime())
        .retention(table.retention())
        .storageDescriptor(table.storageDescriptor())
        .partitionKeys(table.partitionKeys())
        .viewOriginalText(table.viewOriginalText())
        .viewExpandedText(table.viewExpandedText())
        .tableType(table.tableType())
        .parameters(table.parameters())
        .targetTable(table.targetTable());
  }

  /** Glue answers with a Schema Registry reference and its columns, and refuses to be sent both. */
  static StorageDescriptor sendable(StorageDescriptor storage) {
    return storage.schemaReference() == null
        ? storage
        : storage.toBuilder()
            .columns((List<software.amazon.awssdk.services.glue.model.Column>) null)
            .build();
  }

  static TableInput sendable(TableInput table) {
    return table.storageDescriptor() == null
        ? table
        : table.toBuilder().storageDescriptor(sendable(table.storageDescriptor())).build();
  }

  /** The original, with everything that a definition says. */
  static TableInput restored(Table original, HiveTable definition) {
    Map<String, String> parameters = new TreeMap<>(definition.properties());
    if (!original.parameters().containsKey(Parameters.COMMENT)) {
      parameters.remove(Parameters.COMMENT, original.description());
    }
    return input(original)
        .name(definition.name().table())
        .owner(definition.owner())
        .tableType(orNull(definition.type()))
        .parameters(parameters)
        .partitionKeys(glueColumns(definition.partitionKeys(), original.partitionKeys()))
        .storageDescriptor(
            storage(original.storageDescriptor(), definition.location(), definition.layout()))
        .build();
  }

  static StorageDescriptor relocated(
      @Nullable StorageDescriptor given, String location, Layout layout) {
    StorageDescriptor storage = orEmpty(given);
    SerDeInfo serde = serde(storage);
    return storage.toBuilder()
        .location(location)
        .serdeInfo(
            serde.toBuilder().parameters(Parameters.withPath(serde.parameters(), layout)).build())
        .build();
  }

  /** The model gives what a layout does not hold, such as the sort order. */
  static StorageDescriptor storage(
      @Nullable StorageDescriptor given, String location, Layout layout) {
    StorageDescriptor model = orEmpty(given);
    StorageDescriptor.Builder storage = model.toBuilder().location(orNull(location));
    if (layout.equals(layout(model))) {
      return storage.build();
    }
    if (!layout.columns().equals(layout(model).columns())) {
      storage.schemaReference((SchemaReference) null);
    }
    if (layout.bucketColumns().isEmpty() && !model.bucketColumns().isEmpty()) {
      storage.numberOfBuckets(-1).sortColumns(List.of());
    }
    return storage
        .columns(glueColumns(layout.columns(), model.columns()))
        .inputFormat(orNull(layout.inputFormat()))
        .outputFormat(orNull(layout.outputFormat()))
        .serdeInfo(
            serde(model).toBuilder()
                .serializationLibrary(orNull(layout.serde()))
                .parameters(layout.serdeProperties())
                .build())
        .bucketColumns(layout.bucketColumns())
        .build();
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  private static List<software.amazon.awssdk.services.glue.model.Column> glueColumns(
      List<Column> columns, List<software.amazon.awssdk.services.glue.model.Column> models) {
    return columns.stream()
        .map(
            column ->
                like(column.name(), models).toBuilder()
                    .name(column.name())
                    .type(column.type())
                    .comment(column.comment())
                    .build())
        .toList();
  }

  /** The column of that name, whose parameters are worth keeping, or else an empty one. */
  static software.amazon.awssdk.services.glue.model.Column like(
      String name, List<software.amazon.awssdk.services.glue.model.Column> models) {
    return models.stream()
        .filter(model -> model.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseGet(() -> software.amazon.awssdk.services.glue.model.Column.builder().build());
  }
}
