package dev.calve.catalog.glue;

import dev.calve.catalog.commit.HiveTypes;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Entries as Iceberg's own Glue catalog writes them, with the fence against old clients. */
final class GlueIcebergEntries {
  private static final String OWN_PROPERTIES = "calve.";
  private static final int LONGEST_DESCRIPTION = 2048;

  /** Glue limits the size of a request, and is reported to refuse about 3,600 fields in full. */
  private static final int MOST_FIELDS_IN_FULL = 1_000;

  private static final List<String> OTHER_LOCATIONS =
      List.of(
          "write.data.path",
          "write.metadata.path",
          "write.object-storage.path",
          "write.folder-storage.path");

  private GlueIcebergEntries() {}

  static TableInput converted(
      Table hive, TableMetadata staged, Map<String, String> calveParameters) {
    Map<String, String> parameters = Parameters.fenced(hive.parameters(), calveParameters);
    parameters.remove(PartitionIndexes.DELETED);
    TableInput.Builder table = describe(hive, parameters, staged, Pointer.of(staged));
    if (hive.description() == null) {
      table.description(description(staged));
    }
    return table.build();
  }

  static TableInput committed(
      Table current, TableMetadata base, TableMetadata next, String location) {
    Map<String, String> parameters = new TreeMap<>(current.parameters());
    base.properties().keySet().stream()
        .filter(key -> key.startsWith(OWN_PROPERTIES) && !next.properties().containsKey(key))
        .forEach(parameters::remove);
    Parameters.refence(parameters);
    TableInput.Builder table = describe(current, parameters, next, location);
    if (!Objects.equals(description(base), description(next))) {
      table.description(description(next));
    }
    return table.build();
  }

  /** The entry with Hive's partition keys for a while, in place of the columns of those names. */
  static TableInput withKeys(Table table, List<Column> keys) {
    List<Column> others =
        table.storageDescriptor().columns().stream()
            .filter(
                column ->
                    keys.stream().noneMatch(key -> key.name().equalsIgnoreCase(column.name())))
            .toList();
    return GlueDefinitions.input(table)
        .partitionKeys(keys)
        .storageDescriptor(table.storageDescriptor().toBuilder().columns(others).build())
        .build();
  }

  /**
   * @param metadata null for an entry that only points to another catalog
   */
  static TableInput withoutKeys(Table table, @Nullable TableMetadata metadata) {
    List<Column> columns =
        metadata != null
            ? columns(table, metadata)
            : Stream.concat(
                    table.storageDescriptor().columns().stream(), table.partitionKeys().stream())
                .toList();
    return GlueDefinitions.input(table)
        .partitionKeys(List.of())
        .storageDescriptor(table.storageDescriptor().toBuilder().columns(columns).build())
        .build();
  }

  private static @Nullable String description(TableMetadata metadata) {
    String comment = metadata.properties().get(Parameters.COMMENT);
    return comment == null
        ? null
        : comment.substring(0, Math.min(comment.length(), LONGEST_DESCRIPTION));
  }

  private static TableInput.Builder describe(
      Table table, Map<String, String> parameters, TableMetadata metadata, String location) {
    // Iceberg copies no table property to Glue, but calve reads its own from the entry.
    metadata
        .properties()
        .forEach(
            (key, value) -> {
              if (key.startsWith(OWN_PROPERTIES)) {
                parameters.put(key, value);
              }
            });
    Parameters.refence(parameters);
    Pointer.move(parameters, location);
    List<String> others =
        OTHER_LOCATIONS.stream()
            .map(metadata.properties()::get)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return GlueDefinitions.input(table)
        .tableType(Parameters.EXTERNAL_TABLE)
        .parameters(parameters)
        .partitionKeys(List.of())
        .storageDescriptor(
            StorageDescriptor.builder()
                .location(metadata.location())
                .additionalLocations(others)
                .columns(columns(table, metadata))
                .build());
  }

  /**
   * The current columns, and then those that only earlier schemas have. Iceberg's readers use none,
   * so a wide table gets only the current names, types and comments.
   */
  private static List<Column> columns(Table table, TableMetadata metadata) {
    List<Column> existing = new ArrayList<>(table.partitionKeys());
    if (table.storageDescriptor() != null) {
      existing.addAll(table.storageDescriptor().columns());
    }
    Map<String, Column> columns = new LinkedHashMap<>();
    boolean wide = metadata.lastColumnId() > MOST_FIELDS_IN_FULL;
    for (Schema schema :
        Stream.concat(Stream.of(metadata.schema()), metadata.schemas().stream())
            .limit(wide ? 1 : Long.MAX_VALUE)
            .toList()) {
      for (Types.NestedField field : schema.columns()) {
        Column model = GlueDefinitions.like(field.name(), existing);
        Map<String, String> parameters = new TreeMap<>(model.parameters());
        parameters.put("iceberg.field.id", Integer.toString(field.fieldId()));
        parameters.put("iceberg.field.optional", Boolean.toString(field.isOptional()));
        parameters.put(
            "iceberg.field.current",
            Boolean.toString(schema.schemaId() == metadata.currentSchemaId()));
        parameters.keySet().removeIf(key -> wide && key.startsWith("iceberg.field."));
        String comment = HiveTypes.comment(field);
        columns.putIfAbsent(
            field.name(),
            Column.builder()
                .name(field.name())
                .type(HiveTypes.name(field.type()))
                // Glue takes only one line.
                .comment(comment != null ? comment.replaceAll("\\R", " ") : model.comment())
                .parameters(parameters)
                .build());
      }
    }
    return List.copyOf(columns.values());
  }
}
