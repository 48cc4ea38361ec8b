package dev.calve.service.store;

import dev.calve.core.table.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables to reconcile. A table has one row in {@code look}, however many events name it. */
public record ReconcileQueue(Database database, Clock clock) {
  /** How long a table waits for the rest of a burst of events. A new table does not wait. */
  private static final Duration BURST = Duration.ofSeconds(1);

  /**
   * A table's row.
   *
   * @param marks rises with each hint, which shows whether one came while the table was reconciled
   */
  public record Item(String name, int hint, long marks, int failures) {
    public Hint reason() {
      return Hint.ofRank(hint);
    }
  }

  /** Which end of the queue to take from. */
  public enum Order {
    OLDEST_FIRST,
    /** Lets a new table pass a backlog. */
    NEWEST_FIRST
  }

  /** Stores hints durably, so that their events need not be read again. */
  public void mark(Map<TableName, Hint> hints) {
    if (!hints.isEmpty()) {
      database.atomically(
          () ->
              mark(
                  hints,
                  hint -> clock.instant().plus(hint == Hint.CREATED ? Duration.ZERO : BURST)));
      database.flush();
    }
  }

  public void markAt(TableName table, Hint hint, Instant due) {
    mark(Map.of(table, hint), any -> due);
  }

  private void mark(Map<TableName, Hint> hints, Function<Hint, Instant> dueAt) {
    // Sorted, so that replicas lock rows in one order.
    List<Map.Entry<TableName, Hint>> sorted =
        hints.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList();
    Function<Map.Entry<TableName, Hint>, List<?>> row =
        e -> {
          Instant due = dueAt.apply(e.getValue());
          return List.of(due, due.plus(e.getValue().maxDelay), e.getValue().rank, e.getKey());
        };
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
    Instant lastTurn = newest ? now : now.plus(Hint.UNRULED.maxDelay);
    return database.list(String.class, sql, lastTurn, now, now).stream()
        .map(TableName::parse)
        .toList();
  }

  public Optional<Item> findDue(TableName table) {
    String sql = "SELECT * FROM look WHERE name = ? AND due_at <= ?";
    return database.find(Item.class, sql, table, clock.instant());
  }

  /** Removes a row, unless a hint came meanwhile or the table is due again later. */
  public void done(Item item, @Nullable Instant again) {
    int settled =
        again == null
            ? database.update(
                "DELETE FROM look WHERE name = ? AND marks = ?", item.name(), item.marks())
            : database.update(
                "UPDATE look SET due_at = ?, turn = ?, hint = ?, failures = 0"
                    + " WHERE name = ? AND marks = ?",
                again,
                again,
                Hint.SWEPT.rank,
                item.name(),
                item.marks());
    if (settled == 0) {
      postpone(item, BURST, 0);
    }
  }

  public void failed(Item item, Duration delay) {
    postpone(item, delay, item.failures() + 1);
  }

  private void postpone(Item item, Duration delay, int failures) {
    Instant due = clock.instant().plus(delay);
    database.update(
        "UPDATE look SET due_at = ?, turn = ?, failures = ? WHERE name = ?",
        due,
        due.plus(item.reason().maxDelay),
        failures,
        item.name());
  }

  /** The tables that are due. */
  public Backlog backlog() {
    return Backlog.of(database, clock, "look WHERE");
  }
}
