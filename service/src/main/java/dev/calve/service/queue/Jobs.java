package dev.calve.service.queue;

import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.request.Action;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.database.Database;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The jobs that wait, run or have ended. Change a job only inside its table's lease. */
public final class Jobs {
  private static final String OPEN = "state IN ('QUEUED', 'RUNNING')";
  private static final String UNLEASED =
      "NOT EXISTS (SELECT 1 FROM lease WHERE lease.name = job.name AND expires_at >= ?)";

  private final Database database;
  private final Clock clock;

  /** Who goes first. Stored by its rank. */
  public enum Priority {
    REQUEST(0),
    /** A request for many tables, which would keep a request for one waiting. */
    BULK_REQUEST(1),
    EVENT(2),
    SWEEP(3);

    private final int rank;

    Priority(int rank) {
      this.rank = rank;
    }
  }

  public Jobs(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public void add(
      @Nullable String requestId, Collection<TableName> tables, String action, Priority priority) {
    Instant now = clock.instant();
    database.batch(
        "INSERT INTO job (request_id, name, action, state, priority, created_at, due_at)"
            + " VALUES (NULLIF(CAST(? AS VARCHAR), ''), ?, ?, 'QUEUED', ?, ?, ?)",
        tables,
        table ->
            List.of(requestId == null ? "" : requestId, table, action, priority.rank, now, now));
  }

  public Optional<Job> find(long id) {
    return database.find(Job.class, "SELECT * FROM job WHERE id = ?", id);
  }

  public List<Job> open(TableName table) {
    return database.list(Job.class, "SELECT * FROM job WHERE name = ? AND " + OPEN, table);
  }

  public List<Job> running() {
    return database.list(Job.class, "SELECT * FROM job WHERE state = 'RUNNING' ORDER BY id");
  }

  /** Jobs whose replica has died. */
  public List<Job> orphans() {
    String sql = "SELECT * FROM job WHERE state = 'RUNNING' AND " + UNLEASED + " LIMIT 20";
    return database.list(Job.class, sql, clock.instant());
  }

  /** The next jobs in line. The requests for one table keep their order. */
  public List<Job> due() {
    return due("");
  }

  /** The next jobs that are not known to take long. */
  public List<Job> dueAndShort() {
    return due("AND NOT lengthy");
  }

  private List<Job> due(String condition) {
    String sql =
        """
        SELECT * FROM job WHERE state = 'QUEUED' AND due_at <= ? %s AND %s AND NOT EXISTS (
          SELECT 1 FROM job earlier WHERE earlier.name = job.name AND earlier.id < job.id
            AND earlier.request_id IS NOT NULL AND earlier.%s)
        ORDER BY state, priority, id LIMIT 20
        """
            .formatted(condition, UNLEASED, OPEN);
    return database.list(Job.class, sql, clock.instant(), clock.instant());
  }

  /** Starts a job, unless it has changed since it was read. */
  public Optional<Job> start(Job job) {
    int started =
        database.update(
            "UPDATE job SET state = 'RUNNING', attempts = attempts + 1, started_at = ?"
                + " WHERE id = ? AND state = ? AND attempts = ?",
            clock.instant(),
            job.id(),
            job.state(),
            job.attempts());
    return started == 1 ? find(job.id()) : Optional.empty();
  }

  public void rename(Job job, Action action) {
    database.update("UPDATE job SET action = ? WHERE id = ?", action.label(), job.id());
  }

  public void report(Job job, Progress progress, @Nullable Long secondsLeft) {
    database.update(
        "UPDATE job SET progress = ?, seconds_left = ?"
            + " WHERE id = ? AND state = 'RUNNING' AND attempts = ?",
        Json.text(progress),
        secondsLeft,
        job.id(),
        job.attempts());
  }

  public void markWrongUsage(Job job) {
    database.update("UPDATE job SET wrong_usage = TRUE WHERE id = ?", job.id());
  }

  public void markLengthy(Job job) {
    database.update("UPDATE job SET lengthy = TRUE WHERE id = ?", job.id());
  }

  /** Puts a job back in line without counting the attempt. */
  public void putBack(Job job) {
    requeue(job, job.attempts() - 1, clock.instant(), job.error());
  }

  public void retry(Job job, Duration delay, String error) {
    requeue(job, job.attempts(), clock.instant().plus(delay), error);
  }

  private void requeue(Job job, int attempts, Instant due, @Nullable String error) {
    database.update(
        "UPDATE job SET state = CASE WHEN cancelling THEN 'CANCELLED' ELSE 'QUEUED' END,"
            + " attempts = ?, due_at = ?, error = ?, progress = NULL, seconds_left = NULL"
            + " WHERE id = ?",
        attempts,
        due,
        error,
        job.id());
  }

  /** Ends a job. Only a request's is kept: the policy's leaves its trace in the history. */
  public void finish(
      Job job, JobState state, @Nullable TableStatus result, @Nullable String error) {
    if (job.requestId() == null) {
      database.update("DELETE FROM job WHERE id = ?", job.id());
      return;
    }
    database.update(
        "UPDATE job SET state = ?, result = ?, error = ?, progress = NULL, seconds_left = NULL"
            + " WHERE id = ?",
        state,
        result == null ? null : Json.text(result),
        error,
        job.id());
  }

  /** Forgets the policy's waiting job for a table. */
  public void withdraw(TableName table) {
    database.update(
        "DELETE FROM job WHERE name = ? AND request_id IS NULL AND state <> 'RUNNING'", table);
  }

  /** Calls off a request's waiting jobs, and asks its running ones to stop. Needs no lease. */
  public List<TableName> cancel(String requestId) {
    List<String> tables =
        database.list(
            String.class, "SELECT name FROM job WHERE request_id = ? AND " + OPEN, requestId);
    database.update(
        "UPDATE job SET cancelling = TRUE,"
            + " state = CASE WHEN state = 'QUEUED' THEN 'CANCELLED' ELSE state END"
            + " WHERE request_id = ? AND "
            + OPEN,
        requestId);
    return tables.stream().map(TableName::parse).toList();
  }

  /** Asks one job to stop, and says whether it was running. Needs no lease. */
  public boolean cancelRunning(long id) {
    return database.update(
            "UPDATE job SET cancelling = TRUE WHERE id = ? AND state = 'RUNNING'", id)
        == 1;
  }

  public Backlog backlog() {
    return Backlog.of(database, clock, "job WHERE state = 'QUEUED' AND");
  }
}
