package dev.calve.service.access;

import dev.calve.service.database.Database;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who asked for what. */
public final class Audit {
  private final Database database;
  private final Clock clock;

  /** One thing that somebody asked for. */
  public record AuditEntry(long id, Instant at, String caller, String action, String detail) {}

  /**
   * The newest entries first.
   *
   * @param next the {@code after} of the next page, if there is one
   */
  public record AuditPage(List<AuditEntry> entries, @Nullable String next) {}

  record Row(long id, long happenedAt, String caller, String action, String detail) {}

  public Audit(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public void add(String caller, String action, String detail) {
    database.update(
        "INSERT INTO audit (happened_at, caller, action, detail) VALUES (?, ?, ?, ?)",
        clock.instant(),
        caller,
        action,
        detail.length() > 10_000 ? detail.substring(0, 10_000) + "…" : detail);
  }

  public AuditPage page(long after, int limit) {
    String sql = "SELECT * FROM audit WHERE id < ? ORDER BY id DESC LIMIT " + (limit + 1);
    List<Row> rows = database.list(Row.class, sql, after);
    return new AuditPage(
        rows.stream()
            .limit(limit)
            .map(
                r ->
                    new AuditEntry(
                        r.id(),
                        Instant.ofEpochMilli(r.happenedAt()),
                        r.caller(),
                        r.action(),
                        r.detail()))
            .toList(),
        rows.size() > limit ? Long.toString(rows.get(limit - 1).id()) : null);
  }
}
