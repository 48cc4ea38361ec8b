package dev.calve.service.store;

import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.request.Action;
import dev.calve.core.status.Plan;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Tally;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tasks that wait, run or have ended. Change a task only inside its table's lease. */
public record TaskQueue(Database database, Clock clock) {
  private static final String OPEN = "state IN ('QUEUED', 'RUNNING')";
  private static final String UNLEASED =
      "NOT EXISTS (SELECT 1 FROM lease WHERE lease.name = job.name AND expires_at >= ?)";

  /** Which tasks start first. Stored by rank. */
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

  public Optional<Task> find(long id) {
    return database.find(Task.class, "SELECT * FROM job WHERE id = ?", id);
  }

  public List<Task> open(TableName table) {
    return database.list(Task.class, "SELECT * FROM job WHERE name = ? AND " + OPEN, table);
  }

  public List<Task> running() {
    return database.list(Task.class, "SELECT * FROM job WHERE state = 'RUNNING' ORDER BY id");
  }

  /** Whether no task runs or is due, on any replica. */
  public boolean idle() {
    String sql = "SELECT id FROM job WHERE " + OPEN + " AND due_at <= ? LIMIT 1";
    return database.list(Long.class, sql, clock.instant()).isEmpty();
  }

  /** The oldest tasks first. Without a state, those that wait or run. */
  public List<Task> page(
      @Nullable TableName table, @Nullable JobState state, long after, int limit) {
    String sql =
        "SELECT * FROM job WHERE id > ? AND %s%s ORDER BY id LIMIT %s"
            .formatted(
                state == null ? OPEN : "state = '" + state.name() + "'",
                table == null ? "" : " AND name = ?",
                limit);
    return table == null
        ? database.list(Task.class, sql, after)
        : database.list(Task.class, sql, after, table);
  }

  /** Also counts the tasks that wait to be tried again. */
  public long waiting() {
    return database.number("SELECT COUNT(*) FROM job WHERE state = 'QUEUED'");
  }

  /** Running tasks whose replica has died. */
  public List<Task> orphans() {
    String sql = "SELECT * FROM job WHERE state = 'RUNNING' AND " + UNLEASED + " LIMIT 20";
    return database.list(Task.class, sql, clock.instant());
  }

  /** The next tasks in the queue. The requests for one table keep their order. */
  public List<Task> due() {
    return due("");
  }

  /** The next tasks that are not known to take long. */
  public List<Task> dueAndShort() {
    return due("AND NOT lengthy");
  }

  private List<Task> due(String condition) {
    String sql =
        """
        SELECT * FROM job WHERE state = 'QUEUED' AND due_at <= ? %s AND %s AND NOT EXISTS (
          SELECT 1 FROM job earlier WHERE earlier.name = job.name AND earlier.id < job.id
            AND earlier.request_id IS NOT NULL AND earlier.%s)
        ORDER BY state, priority, id LIMIT 20
        """
            .formatted(condition, UNLEASED, OPEN);
    return database.list(Task.class, sql, clock.instant(), clock.instant());
  }

  /** Starts a task, unless it has changed since it was read. */
  public Optional<Task> start(Task task) {
    int started =
        database.update(
            "UPDATE job SET state = 'RUNNING', attempts = attempts + 1, started_at = ?"
                + " WHERE id = ? AND state = ? AND attempts = ?",
            clock.instant(),
            task.id(),
            task.state(),
            task.attempts());
    return started == 1 ? find(task.id()) : Optional.empty();
  }

  public void setAction(Task task, Action action) {
    database.update("UPDATE job SET action = ? WHERE id = ?", action.label(), task.id());
  }

  public void saveProgress(Task task, Progress progress, @Nullable Long secondsLeft) {
    database.update(
        "UPDATE job SET progress = ?, seconds_left = ?"
            + " WHERE id = ? AND state = 'RUNNING' AND attempts = ?",
        Json.text(progress),
        secondsLeft,
        task.id(),
        task.attempts());
  }

  public void markWrongUsage(Task task) {
    database.update("UPDATE job SET wrong_usage = TRUE WHERE id = ?", task.id());
  }

  public void markLengthy(Task task) {
    database.update("UPDATE job SET lengthy = TRUE WHERE id = ?", task.id());
  }

  /** Puts a task back in the queue without counting the attempt. */
  public void putBack(Task task) {
    requeue(task, task.attempts() - 1, clock.instant(), task.error());
  }

  public void retry(Task task, Duration delay, String error) {
    requeue(task, task.attempts(), clock.instant().plus(delay), error);
  }

  private void requeue(Task task, int attempts, Instant due, @Nullable String error) {
    database.update(
        "UPDATE job SET state = CASE WHEN cancelling THEN 'CANCELLED' ELSE 'QUEUED' END,"
            + " attempts = ?, due_at = ?, error = ?, progress = NULL, seconds_left = NULL"
            + " WHERE id = ?",
        attempts,
        due,
        error,
        task.id());
  }

  /** Ends a task. A request's task keeps its result, and the policy's is deleted. */
  public void finish(
      Task task, JobState state, @Nullable TableStatus result, @Nullable String error) {
    if (task.requestId() == null) {
      database.update("DELETE FROM job WHERE id = ?", task.id());
      return;
    }
    Tally work = result == null ? Tally.NONE : work(result);
    database.update(
        "UPDATE job SET bytes = ?, bytes_to_rewrite = ?, estimated_seconds = ?, state = ?,"
            + " result = ?, error = ?, progress = NULL, seconds_left = NULL WHERE id = ?",
        work.bytes(),
        work.bytesToRewrite(),
        work.estimatedSeconds(),
        state,
        result == null ? null : Json.text(result),
        error,
        task.id());
  }

  /** An Iceberg table's plan is that of its conversion, whose rewrite is over. */
  private static Tally work(TableStatus result) {
    Plan plan = Objects.requireNonNullElse(result.plan(), Plan.NONE);
    EvolutionPlan evolution = result.evolution();
    long toRewrite = result.format().equals("hive") ? plan.bytesToRewrite() : 0;
    return new Tally(
        1,
        plan.bytes(),
        evolution == null ? toRewrite : evolution.bytesToRewrite(),
        Objects.requireNonNullElse(plan.estimatedSeconds(), 0L));
  }

  /** Deletes the policy's waiting task for a table. */
  public void withdraw(TableName table) {
    database.update(
        "DELETE FROM job WHERE name = ? AND request_id IS NULL AND state <> 'RUNNING'", table);
  }

  /** Cancels a request's waiting tasks, and asks its running ones to stop. Needs no lease. */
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

  /** Cancels one task of a request, and says whether it was waiting. Needs no lease. */
  boolean cancelWaiting(long id) {
    String sql =
        "UPDATE job SET cancelling = TRUE, state = 'CANCELLED'"
            + " WHERE id = ? AND state = 'QUEUED' AND request_id IS NOT NULL";
    return database.update(sql, id) == 1;
  }

  /** Asks one task to stop, and says whether it was running. Needs no lease. */
  public boolean cancelRunning(long id) {
    return database.update(
            "UPDATE job SET cancelling = TRUE WHERE id = ? AND state = 'RUNNING'", id)
        == 1;
  }

  public Backlog backlog() {
    return Backlog.of(database, clock, "job WHERE state = 'QUEUED' AND");
  }
}
