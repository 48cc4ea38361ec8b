package dev.calve.service.store;

import dev.calve.core.policy.Address;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Notices, each written in the transaction of its cause.
 *
 * @param gather how long a notice waits for others to share its digest, and after a failure
 */
public record NoticeOutbox(Database database, Clock clock, Duration gather) {
  private static final int PER_DIGEST = 5_000;
  private static final int OWNER_CHARACTERS = 500;

  public List<Notice> of(TableName table) {
    return database.list(Notice.class, "SELECT * FROM notice WHERE name = ?", table);
  }

  /** Replaces the table's notice of this kind. */
  public void add(TableStatus table, Notice.Kind kind, String message) {
    insert(table, kind, message, clock.instant().plus(gather), null);
  }

  /** For an announcement that has no address, and so counts as told at once. */
  public void addAsSent(TableStatus table, Notice.Kind kind, String message) {
    insert(table, kind, message, null, clock.instant());
  }

  private void insert(
      TableStatus table,
      Notice.Kind kind,
      String message,
      @Nullable Instant due,
      @Nullable Instant sent) {
    String owner = Objects.requireNonNullElse(table.owner(), "");
    database.update("DELETE FROM notice WHERE name = ? AND kind = ?", table.table(), kind);
    database.update(
        "INSERT INTO notice (id, name, kind, owner, message, created_at, due_at, sent_at)"
            + " VALUES (?, ?, ?, ?, ?, ?, CAST(? AS BIGINT), CAST(? AS BIGINT))",
        UUID.randomUUID().toString(),
        table.table(),
        kind,
        owner.substring(0, Math.min(owner.length(), OWNER_CHARACTERS)),
        message,
        clock.instant(),
        due,
        sent);
  }

  /** Notes a cut-over, whoever made it. */
  void changed(TableStatus before, TableStatus after) {
    if (after.phase() == Phase.CONVERTED
        && (before.format().equals("hive") || before.phase() == Phase.CONVERTING)) {
      add(
          after,
          Notice.Kind.AFTER_CUTOVER,
          "It is now an Iceberg table, under the same name. Until it is finalized, it can be rolled back with its later writes.");
    }
  }

  public void remove(Notice notice) {
    database.update("DELETE FROM notice WHERE id = ?", notice.id());
  }

  /** All that waits for the owner whose notice has been due the longest. */
  public List<Notice> nextDigest() {
    return database
        .find(
            String.class,
            "SELECT owner FROM notice WHERE due_at <= ? ORDER BY due_at LIMIT 1",
            clock.instant())
        .map(
            owner ->
                database.list(
                    Notice.class,
                    "SELECT * FROM notice WHERE owner = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT "
                        + PER_DIGEST,
                    owner))
        .orElse(List.of());
  }

  public void reached(Collection<Notice> notices, Address address) {
    database.batch(
        "UPDATE notice SET sent_to = sent_to || CAST(? AS VARCHAR) WHERE id = ?",
        notices,
        notice -> List.of(Notice.digest(address) + " ", notice.id()));
  }

  public void sent(Collection<Notice> notices) {
    database.batch(
        "UPDATE notice SET due_at = NULL, error = NULL, sent_at = ? WHERE id = ?",
        notices,
        notice -> List.of(clock.instant(), notice.id()));
  }

  public void failed(Map<Notice, String> errors) {
    database.batch(
        "UPDATE notice SET due_at = ?, error = ? WHERE id = ?",
        errors.entrySet(),
        error -> List.of(clock.instant().plus(gather), error.getValue(), error.getKey().id()));
  }

  /** How many notices wait because a delivery has failed. */
  public long undelivered() {
    return database.number("SELECT COUNT(*) FROM notice WHERE due_at > 0 AND error IS NOT NULL");
  }
}
