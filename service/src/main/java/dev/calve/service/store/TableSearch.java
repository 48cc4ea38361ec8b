package dev.calve.service.store;

import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Readiness;
import dev.calve.service.store.TableStore.StoredTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the stored statuses. Pages follow the names' order, so each costs the same. */
public record TableSearch(Database database, Freshness freshness, ClientStore clients) {
  private static final int HISTORY_SHOWN = 200;

  /**
   * Tables in the order of their names.
   *
   * @param next the {@code after} of the next page, if there is one
   */
  public record TableList(List<TableView> tables, @Nullable String next) {}

  public TableList page(TableFilter filter, String after, int limit) {
    List<TableName> names = names(filter, after, limit + 1);
    return new TableList(
        rows(names.subList(0, Math.min(limit, names.size()))).stream()
            .map(row -> view(row.read(), row, null))
            .toList(),
        names.size() > limit ? names.get(limit - 1).toString() : null);
  }

  public long count(TableFilter filter) {
    TableFilter.Sql sql = filter.count();
    return database.number(sql.text(), sql.arguments().toArray());
  }

  /** The next names that match. */
  public List<TableName> names(TableFilter filter, String after, int limit) {
    TableFilter.Sql sql = filter.names(after, limit);
    return database.list(String.class, sql.text(), sql.arguments().toArray()).stream()
        .map(TableName::parse)
        .toList();
  }

  /** One status, with its latest history. */
  public Optional<TableStatus> find(TableName name) {
    return row(name)
        .map(StoredTable::read)
        .map(status -> status.withHistory(status.sequence(), status.updatedAt(), history(name)));
  }

  /** Adds to a status what is stored about its table. */
  public TableView view(TableStatus known) {
    TableStatus status = known.withClients(clients.of(known.table()));
    return row(status.table())
        .filter(row -> row.read().format().equals(status.format()))
        .map(row -> view(status, row, freshness.seenAt(status.table()).orElse(null)))
        .orElseGet(() -> new TableView(status, Readiness.of(status), null, 0, null, null));
  }

  private static TableView view(TableStatus status, StoredTable row, @Nullable Instant seenAt) {
    return new TableView(
        status, row.readiness(), row.wave(), row.bytes(), seenAt, row.readAssessment());
  }

  private List<StoredTable> rows(List<TableName> names) {
    String sql = "SELECT * FROM table_state WHERE name IN (NULL%s) ORDER BY name";
    return database.list(
        StoredTable.class, sql.formatted(", ?".repeat(names.size())), names.toArray());
  }

  private Optional<StoredTable> row(TableName name) {
    String sql = "SELECT * FROM table_state WHERE name = ? AND NOT dropped";
    return database.find(StoredTable.class, sql, name);
  }

  private List<HistoryEntry> history(TableName name) {
    String sql =
        "SELECT history.*, happened_at AS at FROM history WHERE name = ? ORDER BY id DESC LIMIT ";
    List<HistoryEntry> history =
        new ArrayList<>(database.list(HistoryEntry.class, sql + HISTORY_SHOWN, name));
    Collections.reverse(history);
    return history;
  }
}
