package dev.calve.service.store;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.JobCounts;
import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.api.RequestView;
import dev.calve.core.request.Action;
import dev.calve.core.table.TableName;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** The stored requests. Each has a task for each of its tables. */
public record RequestStore(
    Database database,
    TaskQueue tasks,
    RequestSummaries summaries,
    ReconcileQueue reconcileQueue,
    WorkLimits limits,
    AuditLog audit,
    Clock clock) {
  /** The summary of a table whose conversion was asked for. */
  public static final String WAITING = "A request waits for its turn.";

  private static final int BULK = 10;

  public record Row(String id, String caller, String body, Instant createdAt) {}

  /** Stores a request, unless the caller has one under this key. Returns the stored one. */
  public Row add(String caller, String key, RequestBody body, Collection<TableName> tables) {
    String id = UUID.randomUUID().toString();
    database.atomically(
        () -> {
          String sql = "INSERT INTO request VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
          if (database.update(sql, id, caller, key, Json.text(body), clock.instant()) == 1) {
            TaskQueue.Priority priority =
                tables.size() > BULK ? TaskQueue.Priority.BULK_REQUEST : TaskQueue.Priority.REQUEST;
            tasks.add(id, tables, body.action().label(), priority);
            if (body.dryRun()) {
              database.update("UPDATE job SET dry_run = TRUE WHERE request_id = ?", id);
            }
            audit.add(
                caller, body.action().label(), "Request %s: %s".formatted(id, Json.text(body)), id);
          }
        });
    database.flush();
    if (converts(body)) {
      queueForReconcile(tables);
    }
    return byKey(caller, key).orElseThrow();
  }

  private void queueForReconcile(Collection<TableName> tables) {
    reconcileQueue.mark(
        tables.stream().distinct().collect(Collectors.toMap(t -> t, t -> Hint.SWEPT)));
  }

  public Optional<Row> byKey(String caller, String key) {
    String sql = "SELECT * FROM request WHERE caller = ? AND idempotency_key = ?";
    return database.find(Row.class, sql, caller, key);
  }

  private Row row(String id) {
    return summaries
        .row(id)
        .orElseThrow(() -> CalveException.notFound("There is no request %s.".formatted(id)));
  }

  public RequestBody body(String id) {
    return Json.read(row(id).body(), RequestBody.class);
  }

  /** Whether a task is a request's, and will convert its table. */
  public boolean converts(Task task) {
    return task.requestId() != null && converts(body(task.requestId()));
  }

  private static boolean converts(RequestBody body) {
    return !body.dryRun() && (body.action() == Action.MIGRATE || body.action() == Action.SNAPSHOT);
  }

  public void cancel(String caller, String id) {
    List<TableName> tables = tasks.cancel(row(id).id());
    if (!tables.isEmpty()) {
      audit.add(caller, "cancel", "Request " + id, id);
      queueForReconcile(tables);
    }
  }

  /** Cancels a running job, or a request's waiting one. */
  public void cancelJob(String caller, long id) {
    Task job = tasks.find(id).orElse(null);
    if (job == null || !(tasks.cancelWaiting(id) || tasks.cancelRunning(id))) {
      throw CalveException.notFound(
          job == null || job.state().finished()
              ? "Job %d is not running.".formatted(id)
              : "Job %d is not running, and the policy would only queue it again. Pause, or change the rule."
                  .formatted(id));
    }
    audit.add(caller, "cancel", "Job %d on %s".formatted(id, job.name()));
    queueForReconcile(List.of(job.table()));
  }

  /** The tables of a request whose jobs are in one of these states. */
  public List<TableName> tables(String id, List<JobState> states) {
    String sql = "SELECT name FROM job WHERE request_id = ?" + inStates(states) + " ORDER BY id";
    return database.list(String.class, sql, id).stream().map(TableName::parse).toList();
  }

  private static String inStates(List<JobState> states) {
    return states.isEmpty()
        ? ""
        : states.stream()
            .map(JobState::name)
            .collect(Collectors.joining("', '", " AND state IN ('", "')"));
  }

  /** A request with the tasks that follow the one numbered {@code after}. */
  public RequestView view(String id, long after, int limit) {
    return view(id, List.of(), after, limit);
  }

  /** The same, and the page has only the tasks in these states, if any are given. */
  public RequestView view(String id, List<JobState> states, long after, int limit) {
    Row row = row(id);
    // Counted first: a request that says it has finished must show every result.
    JobCounts counts = summaries.counts(id);
    List<Task> active =
        database.list(
            Task.class,
            "SELECT * FROM job WHERE request_id = ? AND state IN ('QUEUED', 'RUNNING')"
                + " AND attempts > 0 ORDER BY id LIMIT 100",
            id);
    List<Task> rows =
        database.list(
            Task.class,
            "SELECT * FROM job WHERE request_id = ? AND id > ?%s ORDER BY request_id, id LIMIT %s"
                .formatted(inStates(states), limit + 1),
            id,
            after);
    List<Task> page = rows.subList(0, Math.min(limit, rows.size()));
    return new RequestView(
        id,
        counts.state(),
        Json.read(row.body(), RequestBody.class),
        row.caller(),
        row.createdAt(),
        counts.total(),
        counts.finished(),
        counts,
        summaries.totals(id),
        !counts.state().finished() && limits.pauseState().paused(),
        active.stream().map(Task::view).toList(),
        page.stream().map(Task::view).toList(),
        page.stream().flatMap(task -> task.outcome().stream()).toList(),
        rows.size() > limit && limit > 0 ? Long.toString(page.get(limit - 1).id()) : null);
  }
}
