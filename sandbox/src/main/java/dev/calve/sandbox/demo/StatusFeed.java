package dev.calve.sandbox.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.calve.sandbox.kafka.TopicReader;
import dev.calve.sandbox.product.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Follows the status topic, and prints each change of phase. */
final class StatusFeed {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final TopicReader topic;
  private final Service service;
  private final Map<String, JsonNode> latest = new HashMap<>();

  private final Set<String> evolving = new HashSet<>();

  StatusFeed(TopicReader topic, Service service) {
    this.topic = topic;
    this.service = service;
  }

  /** Takes in what has come, waiting a moment if nothing has. */
  void next() {
    for (ConsumerRecord<String, String> message : topic.next()) {
      JsonNode status = parse(message.value());
      String table = status.path("table").asText();
      String before = phase(table);
      latest.put(table, status);
      if (phase(table).equals("evolving")) {
        evolving.add(table);
      }
      if (!phase(table).equals(before)) {
        Screen.line(
            "%-20s %-11s %s"
                .formatted(table, phase(table), status.path("summary").asText())
                .stripTrailing());
      }
    }
  }

  /** Follows until the tables have come to rest, and fails unless each is in the phase given. */
  void await(Map<String, String> phases, Runnable meanwhile) {
    service
        .child()
        .await(
            "the tables came to rest",
            () -> {
              meanwhile.run();
              next();
              return phases.entrySet().stream()
                  .allMatch(
                      wanted ->
                          phase(wanted.getKey()).equals(wanted.getValue())
                              || Set.of("converted", "blocked", "failed")
                                  .contains(phase(wanted.getKey())));
            });
    phases.forEach(
        (table, wanted) -> {
          if (!phase(table).equals(wanted)) {
            throw new IllegalStateException(
                "%s is %s, not %s: %s"
                    .formatted(table, phase(table), wanted, status(table).path("findings")));
          }
        });
  }

  /** Follows until a converted table has evolved. */
  void awaitEvolution(String table, Runnable meanwhile) {
    service
        .child()
        .await(
            table + " began to evolve",
            () -> {
              meanwhile.run();
              next();
              return evolving.contains(table) || Set.of("blocked", "failed").contains(phase(table));
            });
    await(Map.of(table, "converted"), meanwhile);
  }

  int count() {
    return latest.size();
  }

  JsonNode status(String table) {
    return latest.getOrDefault(table, JSON.missingNode());
  }

  private String phase(String table) {
    return status(table).path("phase").asText();
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
