package dev.calve.service.store;

import java.time.Clock;

/** How much work is due, and how long the oldest has waited. */
public record Backlog(long size, long oldestSeconds) {
  /** Counts the due rows of {@code TABLE WHERE [CONDITION AND]}. */
  static Backlog of(Database database, Clock clock, String rows) {
    long now = clock.millis();
    String sql =
        "SELECT COUNT(*) AS size, COALESCE((CAST(? AS BIGINT) - MIN(due_at)) / 1000, 0)"
            + " AS oldest_seconds FROM %s due_at <= ?".formatted(rows);
    return database.find(Backlog.class, sql, now, now).orElseThrow();
  }
}
