package dev.calve.service.events;

import static dev.calve.service.events.EventJson.field;
import static dev.calve.service.events.EventJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.service.events.TableEvent.Change;
import dev.calve.service.events.TableEvent.Origin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Glue's own EventBridge events, and its API calls as CloudTrail records them. */
final class GlueEvents {
  private GlueEvents() {}

  static boolean recognises(JsonNode node) {
    return node.path("detail").isObject() || (node.has("eventName") && node.has("eventSource"));
  }

  static List<TableEvent> read(JsonNode event) {
    JsonNode detail = event.has("detail") ? event.path("detail") : event;
    if (detail.has("typeOfChange")) {
      return stateChange(event, detail);
    }
    if (detail.path("eventSource").asText().equals("glue.amazonaws.com")) {
      return apiCall(event, detail);
    }
    // An EventBridge rule for all of aws.glue also forwards the states of crawlers and jobs.
    if (event.path("source").asText().equals("aws.glue")
        && event.path("detail-type").asText().matches("Glue (?!Data Catalog).*")) {
      return List.of();
    }
    throw new UnreadableEventException(
        "This AWS event describes no change to the Glue Data Catalog.");
  }

  private static List<TableEvent> stateChange(JsonNode event, JsonNode detail) {
    String type = detail.path("typeOfChange").asText();
    if (type.endsWith("Database")) {
      return List.of();
    }
    List<JsonNode> tables = new ArrayList<>();
    detail.path("changedTables").forEach(tables::add);
    if (tables.isEmpty()) {
      tables.add(detail.path("tableName"));
    }
    Origin origin = new Origin(text(event, "account"), null, text(event, "region"), null);
    return events(detail.path("databaseName"), tables, change(type).orElse(Change.ALTERED), origin);
  }

  private static List<TableEvent> apiCall(JsonNode event, JsonNode call) {
    Optional<Change> change = change(call.path("eventName").asText());
    if (change.isEmpty() || call.hasNonNull("errorCode")) {
      return List.of();
    }
    JsonNode request = call.path("requestParameters");
    List<JsonNode> tables = new ArrayList<>();
    if (request.path("tablesToDelete").isArray()) {
      Set<String> failed = new HashSet<>();
      call.path("responseElements")
          .path("errors")
          .forEach(error -> failed.add(error.path("tableName").asText().toLowerCase(Locale.ROOT)));
      request.path("tablesToDelete").forEach(tables::add);
      tables.removeIf(table -> failed.contains(table.asText().toLowerCase(Locale.ROOT)));
    } else {
      JsonNode name = field(request, "tableName", "name");
      tables.add(name.isMissingNode() ? field(field(request, "tableInput"), "name") : name);
    }
    Origin origin =
        new Origin(
            text(event, "account", "recipientAccountId"),
            text(request, "catalogId"),
            text(event, "region", "awsRegion"),
            null);
    return events(field(request, "databaseName"), tables, change.get(), origin);
  }

  private static List<TableEvent> events(
      JsonNode database, List<JsonNode> tables, Change change, Origin origin) {
    return tables.stream()
        .map(table -> new TableEvent(EventJson.tableName(database, table), change, origin))
        .distinct()
        .toList();
  }

  private static Optional<Change> change(String call) {
    return Optional.ofNullable(
        switch (call.startsWith("Batch") ? call.substring("Batch".length()) : call) {
          case "CreateTable" -> Change.CREATED;
          case "UpdateTable" -> Change.ALTERED;
          case "DeleteTable" -> Change.DROPPED;
          case "CreatePartition" -> Change.PARTITIONS_ADDED;
          case "UpdatePartition" -> Change.PARTITIONS_ALTERED;
          case "DeletePartition" -> Change.PARTITIONS_DROPPED;
          default -> null;
        });
  }
}
