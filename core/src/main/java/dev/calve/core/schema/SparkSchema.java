package dev.calve.core.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.calve.core.Json;
import dev.calve.core.schema.HiveType.Field;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The schema that Spark keeps in a table's properties, with letter case and types Hive lacks. */
public final class SparkSchema {
  private static final String KEY = "spark.sql.sources.schema";

  /** Spark cuts a longer schema into parts, to fit a metastore's parameters. */
  private static final int PART = 4_000;

  private SparkSchema() {}

  /** All columns, partition columns included; none where the properties hold no readable schema. */
  public static List<Field> columns(Map<String, String> properties) {
    String json = json(properties);
    if (json.isBlank()) {
      return List.of();
    }
    try {
      return type(Json.read(json, JsonNode.class)).fields();
    } catch (UncheckedIOException e) {
      return List.of();
    }
  }

  /** Each column's metadata, by the column's name. */
  public static Map<String, Map<String, String>> metadata(Map<String, String> properties) {
    Map<String, Map<String, String>> byColumn = new LinkedHashMap<>();
    if (!columns(properties).isEmpty()) {
      for (JsonNode field : Json.read(json(properties), JsonNode.class).path("fields")) {
        Map<String, String> metadata = new TreeMap<>();
        field
            .path("metadata")
            .properties()
            .forEach(entry -> metadata.put(entry.getKey(), entry.getValue().asText()));
        byColumn.put(field.path("name").asText(), metadata);
      }
    }
    return byColumn;
  }

  /** A copy of the properties in which Spark's schema, if they have one, has these columns. */
  public static Map<String, String> withColumns(
      Map<String, String> properties, List<Field> columns) {
    if (columns(properties).isEmpty()) {
      return new TreeMap<>(properties);
    }
    // A column that is unchanged keeps its metadata, such as a default value.
    Map<Field, JsonNode> unchanged = new HashMap<>();
    Json.read(json(properties), JsonNode.class)
        .path("fields")
        .forEach(node -> unchanged.put(field(node), node));
    ObjectNode struct = Json.mapper().createObjectNode().put("type", "struct");
    struct
        .putArray("fields")
        .addAll(
            columns.stream().map(column -> unchanged.getOrDefault(column, node(column))).toList());
    return withJson(properties, Json.text(struct));
  }

  /** A copy of the properties in which Spark's schema has int for each tinyint and smallint. */
  public static Map<String, String> withoutSmallIntegers(Map<String, String> properties) {
    String json = json(properties);
    String widened =
        json.replaceAll(
            "(\"(?:type|elementType|keyType|valueType)\"\\s*:\\s*)\"(?:byte|short)\"",
            "$1\"integer\"");
    return widened.equals(json) ? properties : withJson(properties, widened);
  }

  /** A copy of the properties with the Spark schema of others. */
  public static Map<String, String> copy(Map<String, String> from, Map<String, String> properties) {
    Map<String, String> changed = new TreeMap<>(properties);
    changed.keySet().removeIf(key -> key.startsWith(KEY));
    from.keySet().stream()
        .filter(key -> key.startsWith(KEY))
        .forEach(key -> changed.put(key, from.get(key)));
    return changed;
  }

  private static Map<String, String> withJson(Map<String, String> properties, String json) {
    Map<String, String> changed = new TreeMap<>(properties);
    changed.keySet().removeIf(key -> key.equals(KEY) || key.startsWith(KEY + ".part."));
    int parts = 0;
    for (int from = 0; from < json.length(); from += PART) {
      changed.put(
          KEY + ".part." + parts++, json.substring(from, Math.min(json.length(), from + PART)));
    }
    changed.put(KEY + ".numParts", Integer.toString(parts));
    return changed;
  }

  private static JsonNode node(Field field) {
    ObjectNode node =
        Json.mapper().createObjectNode().put("name", field.name()).put("nullable", true);
    ObjectNode metadata = node.putObject("metadata");
    if (field.comment() != null) {
      metadata.put("comment", field.comment());
    }
    return node.set("type", node(field.type()));
  }

  private static JsonNode node(HiveType type) {
    ObjectNode node = Json.mapper().createObjectNode();
    List<Field> parts = type.fields();
    return switch (type.kind()) {
      case LIST ->
          node.put("type", "array")
              .put("containsNull", true)
              .set("elementType", node(parts.get(0).type()));
      case MAP ->
          node.put("type", "map")
              .put("valueContainsNull", true)
              .<ObjectNode>set("keyType", node(parts.get(0).type()))
              .set("valueType", node(parts.get(1).type()));
      case STRUCT ->
          node.put("type", "struct")
              .set(
                  "fields",
                  node.arrayNode().addAll(parts.stream().map(SparkSchema::node).toList()));
      case TINYINT -> node.textNode("byte");
      case SMALLINT -> node.textNode("short");
      case INT -> node.textNode("integer");
      case BIGINT -> node.textNode("long");
      default -> node.textNode(type.text());
    };
  }

  /** The schema as Spark wrote it; empty where there is none. */
  public static String json(Map<String, String> properties) {
    return properties.getOrDefault(KEY, String.join("", numbered(properties, KEY + ".part.")));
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
