package dev.calve.service.events;

import static dev.calve.service.events.EventJson.field;
import static dev.calve.service.events.EventJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.table.TableName;
import dev.calve.service.events.TableEvent.Change;
import dev.calve.service.events.TableEvent.Origin;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A metastore's notifications: in Thrift's names, as database rows, or from Apiary's listeners. */
final class MetastoreEvents {
  private static final Map<String, Change> CHANGES =
      Map.of(
          "CREATE_TABLE", Change.CREATED,
          "ALTER_TABLE", Change.ALTERED,
          "DROP_TABLE", Change.DROPPED,
          "ADD_PARTITION", Change.PARTITIONS_ADDED,
          "ALTER_PARTITION", Change.PARTITIONS_ALTERED,
          "ALTER_PARTITIONS", Change.PARTITIONS_ALTERED,
          "DROP_PARTITION", Change.PARTITIONS_DROPPED,
          "INSERT", Change.DATA_WRITTEN,
          "ACID_WRITE", Change.DATA_WRITTEN,
          "ACID_WRITE_EVENT", Change.DATA_WRITTEN);

  /** The other things that a metastore reports, none of which changes a table's rows or layout. */
  private static final Pattern OTHER =
      Pattern.compile(
          ".*(DATABASE|FUNCTION|INDEX|KEY|CONSTRAINT|SCHEMA|SCHEMA_VERSION|CATALOG|CONNECTOR|TXN"
              + "|WRITE_ID|_STAT|COMPACTION|RELOAD|CONFIG_CHANGE|LOAD_PARTITION_DONE)(_EVENT)?");

  private MetastoreEvents() {}

  static boolean recognises(JsonNode node) {
    return field(node, "eventType", "EVENT_TYPE").isTextual();
  }

  static List<TableEvent> read(JsonNode event, EventJson documents) {
    String given = EventJson.excerpt(field(event, "eventType", "EVENT_TYPE").asText());
    String type = given.strip().toUpperCase(Locale.ROOT).replaceFirst("^ON_", "");
    Change change = CHANGES.get(type);
    if (change == null && !OTHER.matcher(type).matches()) {
      throw new UnreadableEventException("'%s' is not a type of metastore event.".formatted(given));
    }
    if (change == null || !event.path("status").asBoolean(true)) {
      return List.of();
    }
    JsonNode message = message(event, documents);
    JsonNode database =
        first(
            field(event, "dbName", "databaseName", "DB_NAME"),
            field(event, "db"),
            message.path("db"));
    TableName table =
        EventJson.tableName(
            database,
            first(
                field(event, "tableName", "TBL_NAME"), event.path("table"), message.path("table")));
    Origin origin = new Origin(null, null, null, text(event, "catName", "CAT_NAME"));
    if (change == Change.ALTERED) {
      JsonNode before = event.path("oldTable");
      JsonNode after = event.path("newTable");
      TableName from =
          EventJson.tableName(
              first(message.path("db"), before.path("dbName"), database),
              first(
                  message.path("table"),
                  before.path("tableName"),
                  event.path("oldTableName"),
                  Json.mapper().getNodeFactory().textNode(table.table())));
      TableName to =
          after.has("tableName")
              ? EventJson.tableName(first(after.path("dbName"), database), after.path("tableName"))
              : table;
      if (!from.equals(to)) {
        return List.of(
            new TableEvent(from, Change.DROPPED, origin),
            new TableEvent(to, Change.CREATED, origin));
      }
    }
    return List.of(new TableEvent(table, change, origin));
  }

  private static JsonNode message(JsonNode event, EventJson documents) {
    JsonNode message = field(event, "message");
    if (!message.isTextual() || message.asText().isEmpty()) {
      return message;
    }
    boolean gzipped =
        field(event, "messageFormat", "MESSAGE_FORMAT").asText().startsWith("gzip")
            || message.asText().startsWith("H4sI");
    return gzipped ? documents.parseBase64(message.asText()) : documents.parse(message.asText());
  }

  private static JsonNode first(JsonNode... candidates) {
    return Arrays.stream(candidates).filter(JsonNode::isTextual).findFirst().orElse(candidates[0]);
  }
}
