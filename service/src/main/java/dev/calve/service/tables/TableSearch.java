package dev.calve.service.tables;

import dev.calve.core.Json;
import dev.calve.core.api.TablePage;
import dev.calve.core.finding.Code;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.service.database.Database;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the stored statuses. Pages follow the names' order, so each costs the same. */
public final class TableSearch {
  private static final int HISTORY_SHOWN = 200;

  private final Database database;

  /**
   * What to list. Every part that is given must hold.
   *
   * @param text a part of the name
   */
  public record Filter(
      List<Phase> phases,
      @Nullable TablePattern pattern,
      @Nullable String text,
      @Nullable Code finding,
      @Nullable String owner) {
    public static final Filter ALL = new Filter(List.of(), null, null, null, null);
  }

  record Line(long happenedAt, Phase phase, String message) {}

  public TableSearch(Database database) {
    this.database = database;
  }

  public TablePage page(Filter filter, String after, int limit) {
    StringBuilder sql = new StringBuilder("SELECT status FROM table_state WHERE name > ?");
    List<Object> arguments = new ArrayList<>(List.of(after));
    if (!filter.phases().isEmpty()) {
      sql.append(" AND phase IN (?" + ", ?".repeat(filter.phases().size() - 1) + ")");
      arguments.addAll(filter.phases());
    }
    if (filter.pattern() != null) {
      sql.append(" AND name LIKE ? ESCAPE '!'");
      arguments.add(literal(filter.pattern().toString()).replaceAll("\\*+", "%").replace('?', '_'));
    }

    if (filter.finding() != null) {
      sql.append(" AND name IN (SELECT name FROM table_finding WHERE code = ?)");
      arguments.add(filter.finding());
    }
    if (filter.owner() != null) {
      sql.append(" AND owner = ?");
      arguments.add(filter.owner());
    }
    // The CASE makes H2 test the name in its index first, and read only the rows that match.
    sql.append(" AND CASE WHEN name LIKE ? ESCAPE '!' THEN NOT dropped ELSE FALSE END");
    String text = Objects.requireNonNullElse(filter.text(), "");
    arguments.add("%" + literal(text.toLowerCase(Locale.ROOT)) + "%");
    sql.append(" ORDER BY name LIMIT " + (limit + 1));
    List<String> rows = database.list(String.class, sql.toString(), arguments.toArray());
    List<TableStatus> tables =
        rows.stream().limit(limit).map(json -> Json.read(json, TableStatus.class)).toList();
    return new TablePage(
        tables, rows.size() > limit ? tables.get(limit - 1).table().toString() : null);
  }

  private static String literal(String text) {
    return text.replaceAll("[!%_]", "!$0");
  }

  /** One status, with its latest history. */
  public Optional<TableStatus> find(TableName name) {
    return database
        .find(String.class, "SELECT status FROM table_state WHERE name = ? AND NOT dropped", name)
        .map(json -> Json.read(json, TableStatus.class))
        .map(status -> status.withHistory(status.sequence(), status.updatedAt(), history(name)));
  }

  private List<HistoryEntry> history(TableName name) {
    String sql = "SELECT * FROM history WHERE name = ? ORDER BY id DESC LIMIT " + HISTORY_SHOWN;
    List<HistoryEntry> history = new ArrayList<>();
    for (Line line : database.list(Line.class, sql, name)) {
      history.add(
          new HistoryEntry(Instant.ofEpochMilli(line.happenedAt()), line.phase(), line.message()));
    }
    Collections.reverse(history);
    return history;
  }

  /** The next names of known tables. */
  public List<TableName> names(String after, int limit) {
    String sql = "SELECT name FROM table_state WHERE name > ? AND NOT dropped ORDER BY name LIMIT ";
    return database.list(String.class, sql + limit, after).stream().map(TableName::parse).toList();
  }
}
