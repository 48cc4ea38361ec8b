package dev.calve.service.queue;

import dev.calve.core.Json;
import dev.calve.core.Units;
import dev.calve.core.api.PauseState;
import dev.calve.core.table.TableName;
import dev.calve.service.access.Audit;
import dev.calve.service.database.Controls;
import dev.calve.service.database.Database;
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
public final class Brakes {
  private static final Logger LOG = LoggerFactory.getLogger(Brakes.class);
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration ALARM_SPAN = Duration.ofHours(1);

  private final Database database;
  private final Controls controls;
  private final Audit audit;
  private final Clock clock;
  private final int pauseAfterAlarms;

  public Brakes(Database database, Audit audit, Clock clock, int pauseAfterAlarms) {
    this.database = database;
    this.controls = new Controls(database);
    this.audit = audit;
    this.clock = clock;
    this.pauseAfterAlarms = pauseAfterAlarms;
  }

  public PauseState state() {
    return controls
        .get("pause")
        .map(json -> Json.read(json, PauseState.class))
        .orElse(PauseState.RUNNING);
  }

  public PauseState pause(String by, @Nullable String reason) {
    if (!state().paused()) {
      set(new PauseState(true, by, reason, Instant.ofEpochMilli(clock.millis())), by, "pause");
      LOG.warn("Paused by {}. {}", by, Objects.requireNonNullElse(reason, ""));
    }
    return state();
  }

  public PauseState resume(String by) {
    if (state().paused()) {
      // Whoever resumes has seen the alarms so far.
      database.update("UPDATE alarm SET happened_at = 0");
      set(PauseState.RUNNING, by, "resume");
      LOG.info("Resumed by {}.", by);
    }
    return state();
  }

  private void set(PauseState state, String by, String action) {
    database.atomically(
        () -> {
          controls.set("pause", Json.text(state));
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
            Long.class,
            "SELECT happened_at FROM cutover WHERE happened_at > ? ORDER BY happened_at DESC"
                + " LIMIT 1 OFFSET "
                + (perDay - 1),
            clock.instant().minus(DAY))
        .map(time -> Instant.ofEpochMilli(time).plus(DAY));
  }

  /** Counts a job's cut-over, once, if the limit allows it. Call inside a transaction. */
  public boolean reserveCutover(Job job, @Nullable Integer perDay) {
    // The row's lock makes replicas count one after another.
    database.update("UPDATE control SET setting = ? WHERE name = 'cutovers'", job.name());
    if (database.number("SELECT COUNT(*) FROM cutover WHERE job_id = ?", job.id()) > 0) {
      return true;
    }
    if (nextCutover(perDay).isPresent()) {
      return false;
    }
    database.update("INSERT INTO cutover VALUES (?, ?, ?)", job.id(), job.name(), clock.instant());
    return true;
  }

  /** For a job that ended with its table still Hive. */
  public void releaseCutover(Job job) {
    database.update("DELETE FROM cutover WHERE job_id = ?", job.id());
  }

  public long cutoversToday() {
    return database.number(
        "SELECT COUNT(*) FROM cutover WHERE happened_at > ?", clock.instant().minus(DAY));
  }

  /** Notes trouble with a table that this service cut over, and pauses if it is one of many. */
  public void alarm(TableName table) {
    if (database.number("SELECT COUNT(*) FROM cutover WHERE name = ?", table) == 0) {
      return;
    }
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

  public void allClear(TableName table) {
    database.update("DELETE FROM alarm WHERE name = ?", table);
  }

  public long alarms() {
    return database.number("SELECT COUNT(*) FROM alarm");
  }
}
