package dev.calve.service.store;

import dev.calve.core.Json;
import dev.calve.core.api.JobCounts;
import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.request.Action;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Requests in brief, for lists and for the audit trail. */
public record RequestSummaries(Database database) {
  private static final int NAMES_SHOWN = 3;

  /**
   * What was asked, and what came of it.
   *
   * @param tables the first three
   * @param cause why the first table that is blocked or has failed did so
   */
  public record RequestSummary(
      String id,
      JobState state,
      Action action,
      boolean dryRun,
      String requestedBy,
      Instant createdAt,
      List<TableName> tables,
      long total,
      JobCounts counts,
      @Nullable String cause) {}

  /**
   * The newest requests first.
   *
   * @param next the {@code after} of the next page, if there is one
   */
  public record RequestList(List<RequestSummary> requests, @Nullable String next) {}

  record Count(JobState state, long size) {}

  /** Those older than the request {@code after}, and with a table only those that name it. */
  public RequestList page(@Nullable TableName table, @Nullable String after, int limit) {
    StringBuilder sql = new StringBuilder("SELECT * FROM request WHERE TRUE");
    List<Object> arguments = new ArrayList<>();
    if (table != null) {
      sql.append(" AND id IN (SELECT request_id FROM job WHERE name = ?)");
      arguments.add(table);
    }
    if (after != null) {
      sql.append(" AND (created_at, id) < (?, ?)");
      arguments.addAll(
          List.of(row(after).map(RequestStore.Row::createdAt).orElse(Instant.EPOCH), after));
    }
    sql.append(" ORDER BY created_at DESC, id DESC LIMIT ").append(limit + 1);
    List<RequestStore.Row> rows =
        database.list(RequestStore.Row.class, sql.toString(), arguments.toArray());
    return new RequestList(
        rows.stream().limit(limit).map(this::summary).toList(),
        rows.size() > limit ? rows.get(limit - 1).id() : null);
  }

  Optional<RequestStore.Row> row(String id) {
    return database.find(RequestStore.Row.class, "SELECT * FROM request WHERE id = ?", id);
  }

  RequestSummary summary(RequestStore.Row row) {
    RequestBody body = Json.read(row.body(), RequestBody.class);
    JobCounts counts = counts(row.id());
    String names = "SELECT name FROM job WHERE request_id = ? ORDER BY request_id, id LIMIT ";
    return new RequestSummary(
        row.id(),
        counts.state(),
        body.action(),
        body.dryRun(),
        row.caller(),
        row.createdAt(),
        database.list(String.class, names + NAMES_SHOWN, row.id()).stream()
            .map(TableName::parse)
            .toList(),
        counts.total(),
        counts,
        counts.failed() + counts.blocked() == 0 ? null : cause(row.id()));
  }

  private @Nullable String cause(String id) {
    String sql =
        "SELECT * FROM job WHERE request_id = ? AND state IN ('FAILED', 'BLOCKED') ORDER BY id LIMIT 1";
    return database
        .find(Task.class, sql, id)
        .flatMap(Task::outcome)
        .map(TableStore::message)
        .orElse(null);
  }

  JobCounts counts(String id) {
    String sql = "SELECT state, COUNT(*) AS size FROM job WHERE request_id = ? GROUP BY state";
    Map<JobState, Long> sizes =
        database.list(Count.class, sql, id).stream()
            .collect(Collectors.toMap(Count::state, Count::size));
    return new JobCounts(
        sizes.getOrDefault(JobState.QUEUED, 0L),
        sizes.getOrDefault(JobState.RUNNING, 0L),
        sizes.getOrDefault(JobState.DONE, 0L),
        sizes.getOrDefault(JobState.BLOCKED, 0L),
        sizes.getOrDefault(JobState.FAILED, 0L),
        sizes.getOrDefault(JobState.CANCELLED, 0L));
  }

  Tally totals(String id) {
    String sql =
        """
        SELECT COUNT(*) AS tables, COALESCE(SUM(bytes), 0) AS bytes,
          COALESCE(SUM(bytes_to_rewrite), 0) AS bytes_to_rewrite,
          COALESCE(SUM(estimated_seconds), 0) AS estimated_seconds
        FROM job WHERE request_id = ? AND state = 'DONE'
        """;
    return database.find(Tally.class, sql, id).orElseThrow();
  }
}
