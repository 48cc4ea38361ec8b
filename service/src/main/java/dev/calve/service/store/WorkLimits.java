package dev.calve.service.store;

import dev.calve.core.Json;
import dev.calve.core.Units;
import dev.calve.core.api.PauseState;
import dev.calve.core.table.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What holds work back on every replica: a pause, the daily limit, and alarms after cut-overs. */
public record WorkLimits(
    Database database, SharedValues values, AuditLog audit, Clock clock, int pauseAfterAlarms) {
  private static final Logger LOG = LoggerFactory.getLogger(WorkLimits.class);
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration ALARM_SPAN = Duration.ofHours(1);

  public PauseState pauseState() {
    return values
        .get("pause")
        .map(json -> Json.read(json, PauseState.class))
        .orElse(PauseState.RUNNING);
  }

  public PauseState pause(String by, @Nullable String reason) {
    if (!pauseState().paused()) {
      set(new PauseState(true, by, reason, clock.instant()), by, "pause");
      LOG.warn("Paused by {}. {}", by, Objects.requireNonNullElse(reason, ""));
    }
    return pauseState();
  }

  public PauseState resume(String by) {
    if (pauseState().paused()) {
      // The operator has seen these alarms, so they must not cause another pause.
      database.update("UPDATE alarm SET happened_at = 0");
      set(PauseState.RUNNING, by, "resume");
      LOG.info("Resumed by {}.", by);
    }
    return pauseState();
  }

  private void set(PauseState state, String by, String action) {
    database.atomically(
        () -> {
          values.set("pause", Json.text(state));
          audit.add(by, action, Objects.requireNonNullElse(state.reason(), ""));
        });
    database.flush();
  }

  /** If the last 24 hours have used up the limit: when the next cut-over may happen. */
  public Optional<Instant> nextCutover(@Nullable Integer perDay) {
    if (perDay == null) {
      return Optional.empty();
    }
    if (perDay == 0) {
      return Optional.of(clock.instant().plus(DAY));
    }
    return database
        .find(
            Instant.class,
            "SELECT happened_at FROM cutover WHERE happened_at > ? ORDER BY happened_at DESC"
                + " LIMIT 1 OFFSET "
                + (perDay - 1),
            clock.instant().minus(DAY))
        .map(time -> time.plus(DAY));
  }

  /** Counts a task's cut-over, once, if the limit allows it. Call inside a transaction. */
  public boolean reserveCutover(Task task, @Nullable Integer perDay) {
    // Locks this row, so that replicas count one after another.
    database.update("UPDATE control SET setting = ? WHERE name = 'cutovers'", task.name());
    if (database.number("SELECT COUNT(*) FROM cutover WHERE job_id = ?", task.id()) > 0) {
      return true;
    }
    if (nextCutover(perDay).isPresent()) {
      return false;
    }
    database.update(
        "INSERT INTO cutover VALUES (?, ?, ?)", task.id(), task.name(), clock.instant());
    return true;
  }

  /** Takes back the count of a task that ended with its table still Hive. */
  public void releaseCutover(Task task) {
    database.update("DELETE FROM cutover WHERE job_id = ?", task.id());
  }

  public long cutoversToday() {
    return database.number(
        "SELECT COUNT(*) FROM cutover WHERE happened_at > ?", clock.instant().minus(DAY));
  }

  public boolean cutOverHere(TableName table) {
    return database.number("SELECT COUNT(*) FROM cutover WHERE name = ?", table) > 0;
  }

  /** Raises a table's alarm, and pauses the service if it is one of many. */
  public void raiseAlarm(TableName table) {
    Instant now = clock.instant();
    int added =
        database.update("INSERT INTO alarm VALUES (?, ?) ON CONFLICT DO NOTHING", table, now);
    List<String> recent =
        database.list(
            String.class,
            "SELECT name FROM alarm WHERE happened_at > ? ORDER BY name",
            now.minus(ALARM_SPAN));
    if (added == 1 && pauseAfterAlarms > 0 && recent.size() >= pauseAfterAlarms) {
      pause(
          "calve",
          "%s raised an alarm after the cut-over within an hour: %s."
              .formatted(
                  Units.count(recent.size(), "table"),
                  recent.stream().limit(10).collect(Collectors.joining(", "))));
    }
  }

  public void clearAlarm(TableName table) {
    database.update("DELETE FROM alarm WHERE name = ?", table);
  }

  public List<TableName> alarmed(int limit) {
    return database
        .list(String.class, "SELECT name FROM alarm ORDER BY name LIMIT " + limit)
        .stream()
        .map(TableName::parse)
        .toList();
  }

  public long alarms() {
    return database.number("SELECT COUNT(*) FROM alarm");
  }
}
