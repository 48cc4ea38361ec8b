package dev.calve.service.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.calve.core.table.TableName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Parses and inflates the JSON documents of one record, within one memory limit for all. */
final class EventJson {
  private static final int MAX_INFLATED_BYTES = 16 << 20;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_TOKENS = 500_000;
  private static final int MAX_NAME = 256;
  private static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(MAX_DEPTH)
                      .maxNameLength(1_000)
                      .maxTokenCount(MAX_TOKENS)
                      .build())
              .build());

  private int inflatable = MAX_INFLATED_BYTES;
  private long tokens;
  private long parsedBytes;

  /** The JSON values that stand one after another in these bytes, which may be gzipped. */
  JsonNode parse(byte[] content) {
    boolean gzipped = content.length > 2 && content[0] == 0x1f && content[1] == (byte) 0x8b;
    byte[] json = gzipped ? inflate(content) : content;
    parsedBytes += json.length;
    if (parsedBytes > 2L * MAX_INFLATED_BYTES) {
      throw new UnreadableEventException("The record is too large once unwrapped: over 32 MiB.");
    }
    try (JsonParser parser = MAPPER.createParser(json)) {
      List<JsonNode> values = new ArrayList<>();
      while (parser.nextToken() != null) {
        values.add(MAPPER.readTree(parser));
      }
      tokens += parser.currentTokenCount();
      if (tokens > MAX_TOKENS) {
        throw tooComplex();
      }
      if (values.isEmpty()) {
        throw new UnreadableEventException("The record is empty.");
      }
      return values.size() == 1 ? values.get(0) : MAPPER.createArrayNode().addAll(values);
    } catch (StreamConstraintsException e) {
      throw e.getOriginalMessage().contains("depth")
          ? new UnreadableEventException("The JSON is nested more than 100 levels deep.")
          : tooComplex();
    } catch (JsonProcessingException e) {
      throw new UnreadableEventException("This is not JSON: " + excerpt(e.getOriginalMessage()));
    } catch (IOException e) {
      throw new UnreadableEventException("This is not JSON in a known encoding.");
    }
  }

  private static UnreadableEventException tooComplex() {
    return new UnreadableEventException(
        "The JSON is too large: over 500,000 tokens, or a key or number of over 1,000 characters.");
  }

  JsonNode parse(String text) {
    return parse(text.getBytes(StandardCharsets.UTF_8));
  }

  JsonNode parseBase64(String text) {
    try {
      return parse(Base64.getMimeDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw new UnreadableEventException("The content is not valid base64.");
    }
  }

  private byte[] inflate(byte[] gzipped) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(gzipped))) {
      byte[] content = in.readNBytes(inflatable + 1);
      if (content.length > inflatable) {
        throw new UnreadableEventException("The record inflates past the limit of 16 MiB.");
      }
      inflatable -= content.length;
      return content;
    } catch (IOException e) {
      throw new UnreadableEventException("The content is not valid gzip.");
    }
  }

  /** The first of these fields that is present, in any letter case. */
  static JsonNode field(JsonNode object, String... names) {
    for (String name : names) {
      if (object.hasNonNull(name)) {
        return object.path(name);
      }
    }
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      for (String name : names) {
        if (entry.getKey().equalsIgnoreCase(name) && !entry.getValue().isNull()) {
          return entry.getValue();
        }
      }
    }
    return MAPPER.missingNode();
  }

  static @Nullable String text(JsonNode object, String... names) {
    String text = field(object, names).asText().strip();
    return text.isEmpty() ? null : text;
  }

  static TableName tableName(JsonNode database, JsonNode table) {
    String databaseName = name(database, "database");
    if (databaseName.contains(".")) {
      throw new UnreadableEventException("The event's database name contains a dot.");
    }
    return new TableName(databaseName, name(table, "table"));
  }

  private static String name(JsonNode node, String what) {
    String name = node.isTextual() ? node.asText().strip() : "";
    if (name.isEmpty()) {
      throw new UnreadableEventException("The event names no " + what + ".");
    }
    if (name.length() > MAX_NAME || name.chars().anyMatch(Character::isISOControl)) {
      throw new UnreadableEventException(
          "The event's %s name is over 256 characters long, or has control characters."
              .formatted(what));
    }
    return name;
  }

  /** Shortens and cleans an event's text for a dead letter's reason. */
  static String excerpt(String text) {
    return text.substring(0, Math.min(text.length(), 160)).replaceAll("\\p{Cc}", " ");
  }
}
