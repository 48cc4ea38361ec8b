package dev.calve.catalog.glue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.calve.catalog.Samples;
import dev.calve.catalog.glue.FakeGlue.Refusal;
import dev.calve.core.Json;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One database that follows Glue's documented rules, and is strict where they are silent. */
final class GlueState {
  /** Glue may answer with fewer items than it was asked for. */
  private static final int SHORT_PAGE = 7;

  /** AWS states no limit. One report has Glue refuse an Iceberg entry of about 3,600 fields. */
  private static final int LARGEST_DEFINITION = 500_000;

  private static final class Table {
    ObjectNode definition;
    final Map<String, JsonNode> partitions = new TreeMap<>();
    final Map<String, ObjectNode> indexes = new TreeMap<>();
  }

  private final Map<String, Table> tables = new TreeMap<>();
  final List<JsonNode> crawlers = new ArrayList<>();

  /** The catalog's settings for its table optimizers. */
  final Map<String, Object> optimization = new TreeMap<>();

  /** Sets a field that no client can, as Lake Formation does. */
  synchronized void stamp(TableName name, String field, Object value) {
    tables.get(name.table()).definition.set(field, Json.mapper().valueToTree(value));
  }

  synchronized JsonNode answer(String operation, JsonNode request) {
    String database =
        request
            .path(operation.equals("GetDatabase") ? "Name" : "DatabaseName")
            .asText(Samples.DATABASE);
    if (!database.equals(Samples.DATABASE)) {
      throw new Refusal("EntityNotFoundException", "Database " + database + " not found.");
    }
    JsonNode about = object("Name", Samples.DATABASE);
    return switch (operation) {
      case "GetDatabase" -> object("Database", about);
      case "GetDatabases" -> page("DatabaseList", List.of(about), request);
      case "GetCrawlers" -> page("Crawlers", crawlers, request);
      case "GetTables" ->
          page(
              "TableList",
              tables.values().stream().<JsonNode>map(table -> table.definition).toList(),
              request);
      case "GetTable" -> object("Table", table(request.get("Name")).definition);
      case "CreateTable" -> create(request);
      case "UpdateTable" -> update(request);
      case "DeleteTable" -> done(tables.values().remove(table(request.get("Name"))));
      case "GetPartitions" -> partitions(request);
      case "BatchCreatePartition" ->
          batch(
              request,
              "PartitionInputList",
              100,
              "AlreadyExistsException",
              (rows, row) -> rows.putIfAbsent(row.get("Values").toString(), row) == null);
      case "BatchUpdatePartition" ->
          batch(
              request,
              "Entries",
              100,
              "EntityNotFoundException",
              (rows, row) ->
                  rows.replace(row.get("PartitionValueList").toString(), row.get("PartitionInput"))
                      != null);
      case "BatchDeletePartition" ->
          batch(
              request,
              "PartitionsToDelete",
              25,
              "EntityNotFoundException",
              (rows, row) -> rows.remove(row.get("Values").toString()) != null);
      case "GetPartitionIndexes" -> indexes(request);
      case "CreatePartitionIndex" -> createIndex(request);
      case "DeletePartitionIndex" ->
          done(
              idle(table(request.get("TableName")))
                  .indexes
                  .get(request.get("IndexName").asText())
                  .put("IndexStatus", "DELETING"));
      case "GetCatalog" ->
          object(
              "Catalog",
              object("CatalogProperties", object("IcebergOptimizationProperties", optimization)));
      default -> throw new Refusal("UnknownOperationException", operation);
    };
  }

  private Table table(JsonNode name) {
    Table table = tables.get(name.asText());
    if (table == null) {
      throw new Refusal("EntityNotFoundException", "Entity Not Found");
    }
    return table;
  }

  private JsonNode create(JsonNode request) {
    Table table = new Table();
    table.definition = definition(request, 0, 1_700_000_000 + tables.size());
    if (tables.putIfAbsent(table.definition.get("Name").asText(), table) != null) {
      throw new Refusal("AlreadyExistsException", "Table already exists.");
    }
    return done(table);
  }

  private JsonNode update(JsonNode request) {
    JsonNode input = request.get("TableInput");
    Table table = table(input.get("Name"));
    int version = table.definition.get("VersionId").asInt();
    if (request.has("VersionId") && request.get("VersionId").asInt() != version) {
      throw new Refusal(
          "ConcurrentModificationException",
          "Update table failed due to concurrent modifications.");
    }
    require(
        table.indexes.isEmpty() || !input.path("PartitionKeys").isEmpty(),
        "PartitionColumns cannot be deleted when indexes are enabled.");
    table.definition =
        definition(request, version + 1, table.definition.get("CreateTime").asLong());
    return done(table);
  }

  private static ObjectNode definition(JsonNode request, int version, long created) {
    ObjectNode table = request.get("TableInput").deepCopy();
    require(
        table.toString().length() <= LARGEST_DEFINITION, "Payload size of request exceeded limit");
    if (table.at("/StorageDescriptor/SchemaReference").isObject()) {
      require(
          table.at("/StorageDescriptor/Columns").isEmpty(),
          "Both SchemaReference and Columns cannot be set.");
      table
          .withObjectProperty("StorageDescriptor")
          .set(
              "Columns",
              Json.mapper().valueToTree(List.of(Map.of("Name", "id", "Type", "bigint"))));
    }
    table
        .findValues("Comment")
        .forEach(comment -> require(comment.asText().length() <= 255, "A comment is too long."));
    return table
        .put("DatabaseName", Samples.DATABASE)
        .put("CatalogId", "111122223333")
        .put("VersionId", "" + version)
        .put("CreateTime", created);
  }

  private JsonNode partitions(JsonNode request) {
    int segments = request.at("/Segment/TotalSegments").asInt(1);
    require(
        segments <= 10 && request.path("MaxResults").asInt() <= 1000,
        "Too many segments or results.");
    return page(
        "Partitions",
        table(request.get("TableName")).partitions.entrySet().stream()
            .filter(
                row ->
                    Math.floorMod(row.getKey().hashCode(), segments)
                        == request.at("/Segment/SegmentNumber").asInt())
            .map(Map.Entry::getValue)
            .toList(),
        request);
  }

  private JsonNode batch(
      JsonNode request,
      String field,
      int limit,
      String error,
      java.util.function.BiPredicate<Map<String, JsonNode>, JsonNode> write) {
    Table table = table(request.get("TableName"));
    require(!table.definition.path("PartitionKeys").isEmpty(), "The table has no partition keys.");
    require(request.get(field).size() <= limit, "The batch is too large.");
    ObjectNode reply = Json.mapper().createObjectNode();
    ArrayNode errors = reply.putArray("Errors");
    for (JsonNode row : request.get(field)) {
      if (!write.test(table.partitions, row)) {
        errors.add(object("ErrorDetail", object("ErrorCode", error)));
      }
    }
    return reply;
  }

  /** An index that is being built or deleted is seen so once. */
  private JsonNode indexes(JsonNode request) {
    Collection<ObjectNode> indexes = table(request.get("TableName")).indexes.values();
    JsonNode reply = object("PartitionIndexDescriptorList", indexes);
    indexes.removeIf(index -> index.get("IndexStatus").asText().equals("DELETING"));
    indexes.forEach(index -> index.put("IndexStatus", "ACTIVE"));
    return reply;
  }

  private JsonNode createIndex(JsonNode request) {
    Table table = table(request.get("TableName"));
    require(!table.definition.path("PartitionKeys").isEmpty(), "The table has no partition keys.");
    idle(table);
    String name = request.at("/PartitionIndex/IndexName").asText();
    ObjectNode index = object("IndexName", name).put("IndexStatus", "CREATING");
    request
        .at("/PartitionIndex/Keys")
        .forEach(key -> index.withArrayProperty("Keys").add(object("Name", key)));
    return done(table.indexes.put(name, index));
  }

  private static Table idle(Table table) {
    if (!table.indexes.values().stream()
        .allMatch(index -> index.get("IndexStatus").asText().equals("ACTIVE"))) {
      throw new Refusal(
          "ResourceNumberLimitExceededException",
          "Only 1 index can be created or deleted simultaneously per table.");
    }
    return table;
  }

  /** The second page is empty, which does not end a listing. */
  private static JsonNode page(String field, List<JsonNode> items, JsonNode request) {
    int number = request.path("NextToken").asInt();
    int from = Math.max(0, number - 1) * SHORT_PAGE;
    int to = number == 1 ? from : Math.min(items.size(), from + SHORT_PAGE);
    ObjectNode page = object(field, items.subList(from, to));
    return to < items.size() ? page.put("NextToken", "" + (number + 1)) : page;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new Refusal("InvalidInputException", message);
    }
  }

  private static ObjectNode object(String field, Object value) {
    return Json.mapper().valueToTree(Map.of(field, value));
  }

  private static JsonNode done(Object unused) {
    return Json.mapper().createObjectNode();
  }
}
