package dev.calve.service.store;

import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The audit trail: who asked for what, and when. */
public record AuditLog(Database database, RequestSummaries requests, Clock clock) {

  /**
   * One call that changed something, or was refused.
   *
   * @param request the one that it made or cancelled, as it stands now
   */
  public record AuditEntry(
      long id,
      Instant at,
      String caller,
      String action,
      String detail,
      RequestSummaries.@Nullable RequestSummary request) {}

  record Row(
      long id,
      Instant happenedAt,
      String caller,
      String action,
      String detail,
      @Nullable String requestId) {}

  /**
   * The newest entries first.
   *
   * @param next the {@code after} of the next page, if there is one
   */
  public record AuditPage(List<AuditEntry> entries, @Nullable String next) {}

  public void add(String caller, String action, String detail) {
    add(caller, action, detail, null);
  }

  void add(String caller, String action, String detail, @Nullable String requestId) {
    database.update(
        "INSERT INTO audit (request_id, happened_at, caller, action, detail) VALUES (?, ?, ?, ?, ?)",
        requestId,
        clock.instant(),
        caller,
        action,
        detail.length() > 10_000 ? detail.substring(0, 10_000) + "…" : detail);
  }

  public AuditPage page(long after, int limit) {
    String sql = "SELECT * FROM audit WHERE id < ? ORDER BY id DESC LIMIT ";
    List<Row> rows = database.list(Row.class, sql + (limit + 1), after);
    return new AuditPage(
        rows.stream().limit(limit).map(this::entry).toList(),
        rows.size() > limit ? Long.toString(rows.get(limit - 1).id()) : null);
  }

  private AuditEntry entry(Row row) {
    return new AuditEntry(
        row.id(),
        row.happenedAt(),
        row.caller(),
        row.action(),
        row.detail(),
        Optional.ofNullable(row.requestId())
            .flatMap(requests::row)
            .map(requests::summary)
            .orElse(null));
  }
}
