package dev.calve.service.requests;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.api.RequestView;
import dev.calve.core.table.TableName;
import dev.calve.service.access.Audit;
import dev.calve.service.database.Database;
import dev.calve.service.queue.Brakes;
import dev.calve.service.queue.Hint;
import dev.calve.service.queue.Job;
import dev.calve.service.queue.Jobs;
import dev.calve.service.queue.Looks;
import dev.calve.service.work.Actions;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** The stored requests. Each has a job for each of its tables. */
public final class Requests {
  /** The summary of a table whose conversion was asked for. */
  public static final String WAITING = "A request waits for its turn.";

  private static final int BULK = 10;

  private final Database database;
  private final Jobs jobs;
  private final Looks looks;
  private final Brakes brakes;
  private final Audit audit;
  private final Clock clock;

  record Row(String id, String caller, String body, long createdAt) {}

  record Count(JobState state, long jobs) {}

  public Requests(
      Database database, Jobs jobs, Looks looks, Brakes brakes, Audit audit, Clock clock) {
    this.database = database;
    this.jobs = jobs;
    this.looks = looks;
    this.brakes = brakes;
    this.audit = audit;
    this.clock = clock;
  }

  /** Stores a request, unless the caller has one under this key. Returns the one that stands. */
  Row add(String caller, String key, RequestBody body, Collection<TableName> tables) {
    String id = UUID.randomUUID().toString();
    database.atomically(
        () -> {
          String sql = "INSERT INTO request VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
          if (database.update(sql, id, caller, key, Json.text(body), clock.instant()) == 1) {
            Jobs.Priority priority =
                tables.size() > BULK ? Jobs.Priority.BULK_REQUEST : Jobs.Priority.REQUEST;
            jobs.add(id, tables, body.action().label(), priority);
            audit.add(
                caller, body.action().label(), "Request %s: %s".formatted(id, Json.text(body)));
          }
        });
    database.flush();
    if (converts(body)) {
      lookAt(tables);
    }
    return byKey(caller, key).orElseThrow();
  }

  private void lookAt(Collection<TableName> tables) {
    looks.mark(tables.stream().distinct().collect(Collectors.toMap(t -> t, t -> Hint.SWEPT)));
  }

  Optional<Row> byKey(String caller, String key) {
    String sql = "SELECT * FROM request WHERE caller = ? AND idempotency_key = ?";
    return database.find(Row.class, sql, caller, key);
  }

  private Row row(String id) {
    return database
        .find(Row.class, "SELECT * FROM request WHERE id = ?", id)
        .orElseThrow(() -> CalveException.notFound("There is no request %s.".formatted(id)));
  }

  public RequestBody body(String id) {
    return Json.read(row(id).body(), RequestBody.class);
  }

  /** Whether a job is a request's, and will convert its table. */
  public boolean converts(Job job) {
    return job.requestId() != null && converts(body(job.requestId()));
  }

  private static boolean converts(RequestBody body) {
    return !body.dryRun() && Actions.converts(body.action());
  }

  public void cancel(String caller, String id) {
    List<TableName> tables = jobs.cancel(row(id).id());
    if (!tables.isEmpty()) {
      audit.add(caller, "cancel", "Request " + id);
      lookAt(tables);
    }
  }

  /** A request with the jobs that follow the one numbered {@code after}. */
  public RequestView view(String id, long after, int limit) {
    Row row = row(id);
    // Counted first: a request that says it has finished must show every result.
    List<Count> counts =
        database.list(
            Count.class,
            "SELECT state, COUNT(*) AS jobs FROM job WHERE request_id = ? GROUP BY state",
            id);
    long total = counts.stream().mapToLong(Count::jobs).sum();
    long finished = counts.stream().filter(c -> c.state().finished()).mapToLong(Count::jobs).sum();
    JobState state =
        counts.stream().map(Count::state).min(Comparator.naturalOrder()).orElse(JobState.DONE);
    List<Job> active =
        database.list(
            Job.class,
            "SELECT * FROM job WHERE request_id = ? AND state IN ('QUEUED', 'RUNNING')"
                + " AND attempts > 0 ORDER BY id LIMIT 100",
            id);
    List<Job> rows =
        database.list(
            Job.class,
            "SELECT * FROM job WHERE request_id = ? AND id > ? ORDER BY id LIMIT " + (limit + 1),
            id,
            after);
    List<Job> page = rows.subList(0, Math.min(limit, rows.size()));
    return new RequestView(
        id,
        state == JobState.QUEUED && finished > 0 ? JobState.RUNNING : state,
        Json.read(row.body(), RequestBody.class),
        row.caller(),
        Instant.ofEpochMilli(row.createdAt()),
        total,
        finished,
        !state.finished() && brakes.state().paused(),
        active.stream().map(Job::view).toList(),
        page.stream().map(Job::view).toList(),
        page.stream().flatMap(job -> job.outcome().stream()).toList(),
        rows.size() > limit && limit > 0 ? Long.toString(page.get(limit - 1).id()) : null);
  }
}
