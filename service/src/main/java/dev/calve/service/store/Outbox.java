package dev.calve.service.store;

import dev.calve.core.Json;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.TableStatus;
import java.util.List;

/** Status records that wait for Kafka. They are written in the transaction of their change. */
public record Outbox(Database database, boolean enabled) {
  /** Well below the megabyte that a broker takes by default. */
  private static final int MAX_CHARACTERS = 200_000;

  /** One Kafka record. */
  public record Message(long id, String recordKey, String payload) {}

  void add(TableStatus status) {
    if (enabled) {
      database.update(
          "INSERT INTO outbox (record_key, payload) VALUES (?, ?)",
          status.catalog() + "/" + status.table(),
          payload(status));
    }
  }

  /** Shortens a large status: one that the broker refused would hold up every later one. */
  private static String payload(TableStatus status) {
    String whole = Json.text(status);
    if (whole.length() <= MAX_CHARACTERS) {
      return whole;
    }
    List<Finding> brief =
        status.findings().stream()
            .limit(100)
            .map(f -> new Finding(f.code(), f.severity(), cut(f.message()), cut(f.remedy())))
            .toList();
    return Json.text(status.withPlan(null).withSummary(null).withFindings(brief));
  }

  private static String cut(String text) {
    return text.length() <= 500 ? text : text.substring(0, 500) + "…";
  }

  public boolean empty() {
    return database.list(Long.class, "SELECT id FROM outbox LIMIT 1").isEmpty();
  }

  public long size() {
    return database.number("SELECT COUNT(*) FROM outbox");
  }

  public List<Message> oldest() {
    List<Message> messages =
        database.list(Message.class, "SELECT * FROM outbox ORDER BY id LIMIT 100");
    // A sequence number that was published must not be given out again after a kill.
    database.flush();
    return messages;
  }

  public void remove(List<Message> messages) {
    database.batch("DELETE FROM outbox WHERE id = ?", messages, message -> List.of(message.id()));
  }
}
