package dev.calve.service.tables;

import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.database.Database;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each table's status and history. Write only inside the table's lease. */
public final class Tables {
  private static final Logger LOG = LoggerFactory.getLogger(Tables.class);

  private final Database database;
  private final Outbox outbox;
  private final Clock clock;

  /**
   * A table's row.
   *
   * @param basis the fingerprint of what the catalog and the policy said when this status was made
   * @param attempt the fingerprint of the policy's last job, not repeated before {@code retryAt}
   */
  public record Known(
      String status,
      boolean dropped,
      long bytes,
      String basis,
      String attempt,
      long retryAt,
      long lastWrite) {
    public TableStatus read() {
      return Json.read(status, TableStatus.class);
    }
  }

  public Tables(Database database, Outbox outbox, Clock clock) {
    this.database = database;
    this.outbox = outbox;
    this.clock = clock;
  }

  public Optional<Known> find(TableName name) {
    return row(name).filter(known -> !known.dropped());
  }

  private Optional<Known> row(TableName name) {
    return database.find(Known.class, "SELECT * FROM table_state WHERE name = ?", name);
  }

  /**
   * Stores a status. A change of phase or findings gets the next sequence number, a line in the
   * history and a record on the status topic.
   *
   * @param catalogBytes the size that the catalog states, for a table that was never measured
   */
  public TableStatus save(TableStatus status, String basis, long catalogBytes) {
    Known known = row(status.table()).orElse(null);
    TableStatus before = known == null ? null : known.read();
    boolean fresh = known == null || known.dropped();
    boolean changed =
        fresh
            || before == null
            || before.phase() != status.phase()
            || !before.findings().equals(status.findings());
    long sequence = before == null ? 0 : before.sequence();
    TableStatus next =
        changed || before == null
            ? status.withHistory(Math.max(sequence + 1, status.sequence()), now(), List.of())
            : status.withHistory(sequence, before.updatedAt(), List.of());
    long bytes =
        next.plan() != null ? next.plan().bytes() : fresh || known == null ? 0 : known.bytes();
    bytes = bytes == 0 ? catalogBytes : bytes;
    if (!changed && known != null && known.basis().equals(basis) && next.equals(before)) {
      return next;
    }
    write(next, basis, bytes, known == null);
    if (changed) {
      announce(next, fresh);
      if (known == null) {
        // A table that was converted before this database began has its past in its record.
        status.history().forEach(entry -> addHistory(status.table(), entry));
      }
      if (known != null || status.history().isEmpty()) {
        note(next);
      }
    }
    return next;
  }

  private void write(TableStatus status, String basis, long bytes, boolean first) {
    database.update(
        first
            ? "INSERT INTO table_state (phase, owner, bytes, updated_at, status, basis, name,"
                + " dropped) VALUES (?, ?, ?, ?, ?, ?, ?, FALSE)"
            : "UPDATE table_state SET phase = ?, owner = ?, bytes = ?, updated_at = ?, status = ?,"
                + " basis = ?, dropped = FALSE WHERE name = ?",
        status.phase(),
        status.owner() == null ? null : cut(status.owner()),
        bytes,
        status.updatedAt(),
        Json.text(status),
        basis,
        status.table());
  }

  /** PostgreSQL cannot index a long text. */
  private static String cut(String owner) {
    return owner.substring(0, Math.min(owner.length(), 500));
  }

  private void announce(TableStatus status, boolean fresh) {
    database.update("DELETE FROM table_finding WHERE name = ?", status.table());
    Map<Code, Finding> gravest = new EnumMap<>(Code.class);
    for (Finding finding : status.findings()) {
      gravest.merge(
          finding.code(), finding, (a, b) -> a.severity().compareTo(b.severity()) >= 0 ? a : b);
    }
    database.batch(
        "INSERT INTO table_finding (code, name, severity, remedy) VALUES (?, ?, ?, ?)",
        gravest.values(),
        finding -> List.of(finding.code(), status.table(), finding.severity(), finding.remedy()));
    outbox.add(status);
    if (!fresh || !Set.of(Phase.HIVE, Phase.ICEBERG).contains(status.phase())) {
      LOG.info("{} is {}. {}", status.table(), status.phase().label(), message(status));
    }
  }

  /** The table as it was last known, but failed. */
  public TableStatus failed(String catalog, TableName table, String cause) {
    TableStatus failed = TableStatus.failed(catalog, table, cause, now());
    return find(table)
        .map(Known::read)
        .map(
            last -> last.withPhase(Phase.FAILED).withFindings(failed.findings()).withSummary(cause))
        .orElse(failed);
  }

  /** Adds a status's summary to the history. */
  public void note(TableStatus status) {
    addHistory(status.table(), new HistoryEntry(now(), status.phase(), message(status)));
  }

  private static String message(TableStatus status) {
    return status.findings().stream()
        .filter(Finding::blocks)
        .map(Finding::message)
        .findFirst()
        .orElse(Objects.requireNonNullElse(status.summary(), ""));
  }

  private void addHistory(TableName name, HistoryEntry entry) {
    database.update(
        "INSERT INTO history (name, happened_at, phase, message) VALUES (?, ?, ?, ?)",
        name,
        entry.at(),
        entry.phase(),
        entry.message());
  }

  /** Remembers the policy's job, so that the same circumstances start no second one. */
  public void attempted(TableName name, String attempt, Instant retryAt) {
    database.update(
        "UPDATE table_state SET attempt = ?, retry_at = ? WHERE name = ?", attempt, retryAt, name);
  }

  public void written(TableName name, Instant lastWrite) {
    database.update("UPDATE table_state SET last_write = ? WHERE name = ?", lastWrite, name);
  }

  public void dropped(TableStatus last) {
    database.update(
        "UPDATE table_state SET dropped = TRUE, basis = '', attempt = '', last_write = 0,"
            + " updated_at = ? WHERE name = ?",
        now(),
        last.table());
    database.update("DELETE FROM table_finding WHERE name = ?", last.table());
    addHistory(last.table(), new HistoryEntry(now(), last.phase(), "The table left the catalog."));
  }

  private Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }
}
