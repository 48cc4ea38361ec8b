package dev.calve.service.store;

import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Advice;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Kind;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.TableSummary;
import dev.calve.core.warehouse.Wave;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each table's status and history. Write only inside the table's lease. */
public record TableStore(
    Database database,
    SharedValues values,
    Outbox outbox,
    NoticeOutbox notices,
    ClientStore clients,
    String catalog,
    Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(TableStore.class);

  private static final String LISTING = "listing/";
  private static final String WATCHED_FILES = "watched-files";

  /**
   * A table's row.
   *
   * @param basis the fingerprint of what the catalog and the policy said when this status was made
   * @param attempt the fingerprint of the policy's last task, not repeated before {@code retryAt}
   */
  public record StoredTable(
      String status,
      boolean dropped,
      long bytes,
      String basis,
      String attempt,
      Instant retryAt,
      Instant lastWrite,
      Readiness readiness,
      @Nullable Wave wave,
      @Nullable String assessment) {

    public TableStatus read() {
      return Json.read(status, TableStatus.class);
    }

    @Nullable Assessment readAssessment() {
      return assessment == null ? null : Json.read(assessment, Assessment.class);
    }
  }

  public Optional<StoredTable> find(TableName name) {
    String sql = "SELECT * FROM table_state WHERE name = ? AND NOT dropped";
    return database.find(StoredTable.class, sql, name);
  }

  /** An assessment is stored without the table's lease, so the row's lock orders the writers. */
  private Optional<StoredTable> lock(TableName name) {
    String sql = "SELECT * FROM table_state WHERE name = ? FOR UPDATE";
    return database.find(StoredTable.class, sql, name);
  }

  /**
   * Stores a status. A change of phase or findings gets the next sequence number, a line in the
   * history and a record on the status topic.
   *
   * @param catalogBytes the size that the catalog states, for a table that was never measured
   */
  public TableStatus save(TableStatus reported, String basis, long catalogBytes) {
    TableStatus status = Advice.withoutOutdated(reported);
    StoredTable stored = lock(status.table()).orElse(null);
    TableStatus before = stored == null ? null : stored.read();
    boolean fresh = stored == null || stored.dropped();
    boolean changed =
        fresh
            || before == null
            || before.phase() != status.phase()
            || !before.findings().equals(status.findings());
    long sequence = before == null ? 0 : before.sequence();
    TableStatus next =
        changed || before == null
            ? status.withHistory(
                Math.max(sequence + 1, status.sequence()), clock.instant(), List.of())
            : status.withHistory(sequence, before.updatedAt(), List.of());
    boolean same =
        stored != null && !changed && stored.basis().equals(basis) && next.equals(before);
    if (!same) {
      write(
          next,
          basis,
          fresh || stored == null || stored.bytes() == 0 ? catalogBytes : stored.bytes(),
          stored == null);
    }
    summarize(next, stored == null ? null : stored.readAssessment(), same ? stored : null);
    if (changed) {
      // The record that tells of a conversion is the last to carry the advice for it.
      recordChange(next.withFindings(reported.findings()), fresh);
      if (before != null && !fresh) {
        notices.changed(before, next);
      }
      if (stored == null) {
        // The history from before this database comes from the table's migration record.
        status.history().forEach(entry -> addHistory(status.table(), entry));
      }
      if (stored != null || status.history().isEmpty()) {
        addToHistory(next);
      }
    }
    return next;
  }

  /** Needs no lease, and changes no status. */
  public void saveAssessment(TableName name, Assessment assessment) {
    database.atomically(
        () ->
            lock(name)
                .filter(row -> !row.dropped())
                .ifPresent(row -> summarize(row.read(), assessment, null)));
  }

  /**
   * Stores what totals and filters need. A table's wave changes with time alone.
   *
   * @param unchanged the table's row, if it already holds this status and this assessment
   */
  private void summarize(
      TableStatus status, @Nullable Assessment last, @Nullable StoredTable unchanged) {
    Assessment assessment = Assessment.appliesTo(status) ? last : null;
    TableStatus assessed = assessment == null ? status : assessment.complete(status);
    TableSummary summary =
        TableSummary.of(assessed.withClients(clients.of(status.table())), clock.instant());
    if (unchanged != null
        && unchanged.readiness() == summary.readiness()
        && unchanged.wave() == summary.wave()) {
      return;
    }
    boolean troubled =
        Set.of(Phase.BLOCKED, Phase.FAILED).contains(assessed.phase())
            || Finding.anyBlocks(assessed.findings());
    // A table that only awaits leave to rewrite has its wave, until a conversion meets that.
    boolean planned = summary.wave() != null && !Finding.anyBlocks(status.findings());
    database.update(
        """
        UPDATE table_state SET db = ?, readiness = ?, wave = ?, attention = ?, assessment = ?,
          bytes = COALESCE(NULLIF(CAST(? AS BIGINT), 0), bytes), bytes_to_rewrite = ?,
          estimated_seconds = ? WHERE name = ?
        """,
        status.table().database(),
        summary.readiness(),
        summary.wave(),
        troubled && !planned && summary.readiness().counts(),
        assessment == null ? null : Json.text(assessment),
        summary.bytes(),
        summary.bytesToRewrite(),
        summary.estimatedSeconds(),
        status.table());
    indexFindings(assessed);
  }

  private void write(TableStatus status, String basis, long bytes, boolean first) {
    database.update(
        first
            ? "INSERT INTO table_state (phase, owner, bytes, updated_at, status, basis, name,"
                + " dropped) VALUES (?, ?, ?, ?, ?, ?, ?, FALSE)"
            : "UPDATE table_state SET phase = ?, owner = ?, bytes = ?, updated_at = ?, status = ?,"
                + " basis = ?, dropped = FALSE WHERE name = ?",
        status.phase(),
        status.owner() == null ? "" : cut(status.owner()),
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

  private void indexFindings(TableStatus status) {
    database.update("DELETE FROM table_finding WHERE name = ?", status.table());
    long bytes = database.number("SELECT bytes FROM table_state WHERE name = ?", status.table());
    Map<Code, Finding> severest = new EnumMap<>(Code.class);
    for (Finding finding : status.findings()) {
      severest.merge(
          finding.code(), finding, (a, b) -> a.severity().compareTo(b.severity()) >= 0 ? a : b);
    }
    database.batch(
        "INSERT INTO table_finding (code, name, severity, remedy, counted, bytes) VALUES (?, ?, ?, ?, ?, ?)",
        severest.values(),
        finding ->
            List.of(
                finding.code(),
                status.table(),
                finding.severity(),
                finding.remedy(),
                status.kind() == Kind.TABLE,
                bytes));
  }

  private void recordChange(TableStatus status, boolean fresh) {
    outbox.add(status);
    if (!fresh || !Set.of(Phase.HIVE, Phase.ICEBERG).contains(status.phase())) {
      LOG.info("{} is {}. {}", status.table(), status.phase().label(), message(status));
    }
  }

  /** The table as it was last stored, in the phase failed. */
  public TableStatus failed(TableName table, String cause) {
    return find(table)
        .map(row -> asFailed(row.read(), cause))
        .orElse(TableStatus.failed(catalog, table, cause, clock.instant()));
  }

  public static TableStatus asFailed(TableStatus status, String cause) {
    return status
        .withPhase(Phase.FAILED)
        .withFindings(List.of(TableStatus.failure(cause)))
        .withSummary(cause);
  }

  /** Adds a status's summary to the history. */
  public void addToHistory(TableStatus status) {
    addHistory(status.table(), new HistoryEntry(clock.instant(), status.phase(), message(status)));
  }

  static String message(TableStatus status) {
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

  /** Stores the fingerprint of the policy's task, so that an unchanged table gets no second one. */
  public void saveAttempt(TableName name, String attempt, Instant retryAt) {
    database.update(
        "UPDATE table_state SET attempt = ?, retry_at = ? WHERE name = ?", attempt, retryAt, name);
  }

  public Optional<LastListing> lastListing(TableName name) {
    return values.get(LISTING + name).map(json -> Json.read(json, LastListing.class));
  }

  /** Adds up the files of all the tables that are listed. */
  public void countWatchedFiles() {
    long files =
        values.startingWith(LISTING).stream()
            .mapToLong(json -> Json.read(json, LastListing.class).files())
            .sum();
    values.set(WATCHED_FILES, Long.toString(files));
  }

  /** As of the last sweep. */
  public long watchedFiles() {
    return values.get(WATCHED_FILES).map(Long::parseLong).orElse(0L);
  }

  /** Needs no lease. A null removes the table's listing. */
  public void saveLastListing(TableName name, @Nullable LastListing listing) {
    if (listing == null) {
      values.remove(LISTING + name);
    } else {
      values.set(LISTING + name, Json.text(listing));
    }
  }

  public void saveLastWrite(TableName name, Instant lastWrite) {
    database.update("UPDATE table_state SET last_write = ? WHERE name = ?", lastWrite, name);
  }

  public void markDropped(TableStatus last) {
    database.update(
        "UPDATE table_state SET dropped = TRUE, basis = '', attempt = '', last_write = 0,"
            + " assessment = NULL, updated_at = ? WHERE name = ?",
        clock.instant(),
        last.table());
    database.update("DELETE FROM table_finding WHERE name = ?", last.table());
    addHistory(
        last.table(),
        new HistoryEntry(clock.instant(), last.phase(), "The table left the catalog."));
  }
}
