package dev.calve.service.queue;

import dev.calve.core.table.TableName;
import dev.calve.service.database.Database;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables to look at. A table has one row, however many events name it. */
public final class Looks {
  /** How long a look waits for the rest of a burst. */
  private static final Duration BURST = Duration.ofSeconds(1);

  private final Database database;
  private final Clock clock;

  /**
   * A look that is due.
   *
   * @param marks rises with each hint, which shows whether one came during the look
   */
  public record Look(String name, int hint, long marks, int failures) {
    public Hint reason() {
      return Hint.ofRank(hint);
    }
  }

  /** Which end of the line to serve. */
  public enum Order {
    OLDEST_FIRST,
    /** Reaches a new table though a backlog stands before it. */
    NEWEST_FIRST
  }

  public Looks(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Stores hints for good. */
  public void mark(Map<TableName, Hint> hints) {
    if (!hints.isEmpty()) {
      database.atomically(() -> mark(hints, clock.instant().plus(BURST)));
      database.flush();
    }
  }

  public void markAt(TableName table, Hint hint, Instant due) {
    mark(Map.of(table, hint), due);
  }

  private void mark(Map<TableName, Hint> hints, Instant due) {
    // Sorted, so that replicas lock rows in one order.
    List<Map.Entry<TableName, Hint>> sorted =
        hints.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList();
    Function<Map.Entry<TableName, Hint>, List<?>> row =
        e -> List.of(due, due.plus(e.getValue().patience), e.getValue().rank, e.getKey());
    int[] updated =
        database.batch(
            "UPDATE look SET due_at = LEAST(due_at, CAST(? AS BIGINT)),"
                + " turn = LEAST(turn, CAST(? AS BIGINT)), hint = GREATEST(hint, CAST(? AS INT)),"
                + " marks = marks + 1 WHERE name = ?",
            sorted,
            row);
    database.batch(
        "INSERT INTO look (due_at, turn, hint, name, marks, failures) VALUES (?, ?, ?, ?, 0, 0)"
            + " ON CONFLICT DO NOTHING",
        IntStream.range(0, updated.length)
            .filter(i -> updated[i] == 0)
            .mapToObj(sorted::get)
            .toList(),
        row);
  }

  /** The next tables that are due, and that nobody is working on. */
  public List<TableName> due(Order order) {
    Instant now = clock.instant();
    boolean newest = order == Order.NEWEST_FIRST;
    String sql =
        """
        SELECT name FROM look WHERE turn <= ? AND due_at <= ? AND NOT EXISTS (
          SELECT 1 FROM lease WHERE lease.name = look.name AND expires_at >= ?)
        ORDER BY turn %s LIMIT 20
        """
            .formatted(newest ? "DESC" : "");
    Instant lastTurn = newest ? now : now.plus(Hint.UNRULED.patience);
    return database.list(String.class, sql, lastTurn, now, now).stream()
        .map(TableName::parse)
        .toList();
  }

  public Optional<Look> findDue(TableName table) {
    String sql = "SELECT * FROM look WHERE name = ? AND due_at <= ?";
    return database.find(Look.class, sql, table, clock.instant());
  }

  /** Ends a look, unless a hint came meanwhile or the table is to be looked at again. */
  public void done(Look look, @Nullable Instant again) {
    int settled =
        again == null
            ? database.update(
                "DELETE FROM look WHERE name = ? AND marks = ?", look.name(), look.marks())
            : database.update(
                "UPDATE look SET due_at = ?, turn = ?, hint = ?, failures = 0"
                    + " WHERE name = ? AND marks = ?",
                again,
                again,
                Hint.SWEPT.rank,
                look.name(),
                look.marks());
    if (settled == 0) {
      postpone(look, BURST, 0);
    }
  }

  public void failed(Look look, Duration delay) {
    postpone(look, delay, look.failures() + 1);
  }

  private void postpone(Look look, Duration delay, int failures) {
    Instant due = clock.instant().plus(delay);
    database.update(
        "UPDATE look SET due_at = ?, turn = ?, failures = ? WHERE name = ?",
        due,
        due.plus(look.reason().patience),
        failures,
        look.name());
  }

  /** The looks that are due. */
  public Backlog backlog() {
    return Backlog.of(database, clock, "look WHERE");
  }
}
