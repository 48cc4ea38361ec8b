package dev.calve.service.events;

import static dev.calve.service.events.EventJson.field;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the wrappers off a record, and reads the events inside. It needs no configuration. */
public final class EventDecoder {
  static final int MAX_RECORD_BYTES = 8 << 20;
  static final String TOO_LARGE = "The record is too large: over 8 MiB.";
  private static final int MAX_WRAPPERS = 16;

  private final EventJson documents = new EventJson();
  private final List<TableEvent> events = new ArrayList<>();
  private @Nullable String problem;

  /**
   * A record's events. One bad message in a batch does not hide the others.
   *
   * @param problem why the record, or a part of it, could not be understood
   */
  public record Decoded(List<TableEvent> events, @Nullable String problem) {}

  private EventDecoder() {}

  /** A null is a Kafka tombstone, and has no events. */
  public static Decoded decode(byte @Nullable [] value) {
    EventDecoder decoder = new EventDecoder();
    if (value != null && value.length > MAX_RECORD_BYTES) {
      decoder.problem = TOO_LARGE;
    } else if (value != null) {
      decoder.attempt(() -> decoder.unwrap(decoder.documents.parse(value), 0));
    }
    return new Decoded(decoder.events, decoder.problem);
  }

  private void attempt(Runnable part) {
    try {
      part.run();
    } catch (UnreadableEventException e) {
      problem = problem == null ? e.getMessage() : problem;
    }
  }

  private void unwrap(JsonNode node, int wrappers) {
    if (wrappers > MAX_WRAPPERS) {
      throw new UnreadableEventException("The event is nested in more than 16 wrappers.");
    }
    if (node.isTextual()) {
      unwrap(documents.parse(node.asText()), wrappers + 1);
    } else if (node.isArray()) {
      node.forEach(item -> attempt(() -> unwrap(item, wrappers + 1)));
    } else if (GlueEvents.recognises(node)) {
      events.addAll(GlueEvents.read(node));
    } else if (MetastoreEvents.recognises(node)) {
      events.addAll(MetastoreEvents.read(node, documents));
    } else if (!node.isNull()) {
      unwrap(content(node), wrappers + 1);
    } else if (wrappers == 0) {
      throw unknown();
    }
  }

  /** What a wrapper holds; a JSON null if it is valid but has no event. */
  private JsonNode content(JsonNode node) {
    if (node.has("op") && (node.has("after") || node.has("before"))) {
      // Debezium. Only new rows are catalog changes; the rest is the log expiring.
      boolean added = Set.of("c", "r").contains(node.path("op").asText());
      return added ? node.path("after") : Json.mapper().nullNode();
    }
    if (node.has("payload") && (node.has("schema") || node.size() == 1)) {
      JsonNode payload = node.path("payload");
      return node.path("schema").path("type").asText().equals("bytes") && payload.isTextual()
          ? documents.parseBase64(payload.asText())
          : payload;
    }
    if (node.has("specversion")) {
      return node.has("data_base64")
          ? documents.parseBase64(node.path("data_base64").asText())
          : node.path("data");
    }
    // SNS, SQS, and Lambda's batches of either.
    JsonNode inner = field(node, "Records", "Messages", "body", "Sns", "Message");
    if (inner.isMissingNode()) {
      throw unknown();
    }
    return inner;
  }

  private static UnreadableEventException unknown() {
    return new UnreadableEventException(
        "This is no Glue or Hive Metastore event, nor a known wrapper.");
  }
}
