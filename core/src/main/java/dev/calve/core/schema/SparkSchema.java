package dev.calve.core.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.schema.HiveType.Field;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The schema that Spark keeps in a table's properties, with letter case and types Hive lacks. */
final class SparkSchema {
  private static final String KEY = "spark.sql.sources.schema";

  private SparkSchema() {}

  /** All columns, partition columns included; none where the properties hold no readable schema. */
  static List<Field> columns(Map<String, String> properties) {
    String json =
        properties.getOrDefault(KEY, String.join("", numbered(properties, KEY + ".part.")));
    if (json.isBlank()) {
      return List.of();
    }
    try {
      return type(Json.read(json, JsonNode.class)).fields();
    } catch (UncheckedIOException e) {
      return List.of();
    }
  }

  static List<String> partitionColumns(Map<String, String> properties) {
    return numbered(properties, KEY + ".partCol.");
  }

  private static List<String> numbered(Map<String, String> properties, String prefix) {
    List<String> values = new ArrayList<>();
    for (String value; (value = properties.get(prefix + values.size())) != null; ) {
      values.add(value);
    }
    return values;
  }

  private static HiveType type(JsonNode node) {
    if (node.isTextual()) {
      return HiveType.parse(node.asText());
    }
    return switch (node.path("type").asText()) {
      case "array" -> HiveType.list(type(node.path("elementType")));
      case "map" -> HiveType.map(type(node.path("keyType")), type(node.path("valueType")));
      case "struct" -> {
        List<Field> fields = new ArrayList<>();
        node.path("fields").forEach(field -> fields.add(field(field)));
        yield HiveType.struct(fields);
      }
      default -> HiveType.unsupported(node.path("class").asText("unknown"));
    };
  }

  private static Field field(JsonNode node) {
    JsonNode metadata = node.path("metadata");
    JsonNode declared = metadata.path("__CHAR_VARCHAR_TYPE_STRING");
    return new Field(
        node.path("name").asText(),
        type(declared.isTextual() ? declared : node.path("type")),
        metadata.path("comment").textValue());
  }
}
