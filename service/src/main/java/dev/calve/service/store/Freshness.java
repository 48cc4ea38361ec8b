package dev.calve.service.store;

import dev.calve.core.table.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * When each table was last read from the catalog, and the queue of those to assess. One that was
 * never assessed comes first.
 *
 * @param interval the least time between two assessments of a table
 */
public record Freshness(Database database, Clock clock, Duration interval) {
  private static final Instant NEVER = Instant.ofEpochMilli(Long.MAX_VALUE);
  private static final String SOON = "LEAST(assess_at, assessed_at + CAST(? AS BIGINT))";

  /** A replica's turn to assess a table. If nothing comes of it, the table is due at its end. */
  public record Claim(TableName table, Instant until) {}

  /**
   * Notes that a table was read just now.
   *
   * @param definition a fingerprint of what its assessment depends on; empty if it needs none
   */
  public void seen(TableName table, String definition) {
    Instant now = clock.instant();
    String same = "UPDATE freshness SET seen_at = ? WHERE name = ? AND definition = ?";
    if (database.update(same, now, table, definition) == 1) {
      return;
    }
    database.update(
        "INSERT INTO freshness VALUES (?, ?, '', 0, ?) ON CONFLICT DO NOTHING", table, now, NEVER);
    database.update(
        "UPDATE freshness SET seen_at = ?, definition = ?, assess_at = %s WHERE name = ?"
            .formatted(definition.isEmpty() ? "?" : SOON),
        now,
        definition,
        definition.isEmpty() ? NEVER : (Object) interval.toMillis(),
        table);
  }

  public void forget(TableName table) {
    database.update("DELETE FROM freshness WHERE name = ?", table);
  }

  public Optional<Instant> seenAt(TableName table) {
    return database.find(Instant.class, "SELECT seen_at FROM freshness WHERE name = ?", table);
  }

  /** Has tables assessed again, since their files or partitions have changed. */
  public void outdate(Collection<TableName> tables) {
    database.batch(
        "UPDATE freshness SET assess_at = " + SOON + " WHERE name = ? AND definition <> ''",
        // Sorted, so that replicas lock rows in one order.
        tables.stream().sorted().toList(),
        table -> List.of(interval.toMillis(), table));
  }

  /** Takes the table that has been due longest, unless another replica is quicker. */
  public Optional<Claim> claim(Duration term) {
    Instant now = clock.instant();
    String due = "SELECT name FROM freshness WHERE assess_at <= ? ORDER BY assess_at LIMIT 1";
    String take =
        "UPDATE freshness SET assessed_at = ?, assess_at = ? WHERE name = ? AND assess_at <= ?";
    return database
        .find(String.class, due, now)
        .map(name -> new Claim(TableName.parse(name), now.plus(term)))
        .filter(claim -> database.update(take, now, claim.until(), claim.table(), now) == 1);
  }

  /** Books the next assessment, unless a change has meanwhile booked an earlier one. */
  public void release(Claim claim, Duration delay) {
    database.update(
        "UPDATE freshness SET assess_at = ? WHERE name = ? AND assess_at = ?",
        clock.instant().plus(delay),
        claim.table(),
        claim.until());
  }
}
