package dev.calve.service.store;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Severity;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TablePattern;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.Wave;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to list. A table must match every condition that was added; a null adds none. The first
 * condition that has an index is the one that is walked, so add the narrowest first.
 */
public final class TableFilter {
  private final List<String> conditions = new ArrayList<>();
  private final List<Object> arguments = new ArrayList<>();
  private final List<String> nameLike = new ArrayList<>(List.of("%"));
  private @Nullable Index index;

  /**
   * Names in order: all those of {@code source}, or those for each value of one of its columns.
   *
   * @param source joined to {@code table_state}; null for that table itself
   * @param only which of the source's rows count, so that each name comes once
   */
  private record Index(
      @Nullable String source, @Nullable String column, List<?> values, String only) {}

  /** A query, with its arguments. */
  record Sql(String text, List<Object> arguments) {}

  public TableFilter phases(List<Phase> phases) {
    return anyOf("phase", phases);
  }

  public TableFilter readiness(List<Readiness> readiness) {
    return anyOf("readiness", readiness);
  }

  /** Leaves out views, snapshots and mirrors. */
  public TableFilter onlyTables() {
    return where(
        "readiness NOT IN",
        Arrays.stream(Readiness.values()).filter(kind -> !kind.counts()).toList());
  }

  public TableFilter wave(@Nullable Wave wave) {
    return anyOf("wave", Stream.ofNullable(wave).toList());
  }

  public TableFilter database(@Nullable String database) {
    return anyOf("db", Stream.ofNullable(database).map(db -> db.toLowerCase(Locale.ROOT)).toList());
  }

  /** The empty name stands for no owner. */
  public TableFilter owner(@Nullable String owner) {
    return anyOf("owner", Stream.ofNullable(owner).toList());
  }

  public TableFilter needingAttention() {
    return anyOf("attention", List.of(true));
  }

  public TableFilter alarmed() {
    walk(new Index("alarm", null, List.of(), ""));
    return having("alarm", "TRUE");
  }

  public TableFilter cutOverWithinADayOf(Instant now) {
    String recent = "happened_at > " + now.minus(Duration.ofDays(1)).toEpochMilli();
    String latest =
        "d.job_id = (SELECT MAX(job_id) FROM cutover y WHERE y.name = d.name AND y." + recent + ")";
    walk(new Index("cutover", null, List.of(), "d." + recent + " AND " + latest + " AND "));
    return having("cutover", recent);
  }

  public TableFilter finding(@Nullable Code code) {
    return finding(code, null);
  }

  /** The tables that have one finding with this code and this severity. */
  public TableFilter finding(@Nullable Code code, @Nullable Severity severity) {
    List<String> tests = new ArrayList<>();
    if (code != null) {
      walk(new Index("table_finding", "code", List.of(code), ""));
      tests.add("code = '" + code.name() + "'");
    }
    if (severity != null) {
      tests.add("severity = '" + severity.name() + "'");
    }
    return tests.isEmpty() ? this : having("table_finding", String.join(" AND ", tests));
  }

  public TableFilter pattern(@Nullable TablePattern pattern) {
    return pattern == null ? this : glob(pattern.toString());
  }

  /** A part of the name, or a glob. A glob without a dot is for tables in any database. */
  public TableFilter text(@Nullable String text) {
    if (text == null) {
      return this;
    }
    boolean glob = text.contains("*") || text.contains("?");
    String whole = !glob ? "*" + text + "*" : text.contains(".") ? text : "*." + text;
    return glob(whole.toLowerCase(Locale.ROOT));
  }

  private TableFilter glob(String glob) {
    nameLike.add(0, glob.replaceAll("[!%_]", "!$0").replaceAll("\\*+", "%").replace('?', '_'));
    return this;
  }

  private TableFilter anyOf(String column, List<?> values) {
    if (values.isEmpty()) {
      return this;
    }
    walk(new Index(null, column, values, ""));
    return where(column + " IN", values);
  }

  private TableFilter where(String test, List<?> values) {
    conditions.add(" AND t." + test + " (?" + ", ?".repeat(values.size() - 1) + ")");
    arguments.addAll(values);
    return this;
  }

  private TableFilter having(String table, String test) {
    conditions.add(
        " AND EXISTS (SELECT 1 FROM %s x WHERE x.name = t.name AND %s)".formatted(table, test));
    return this;
  }

  private void walk(Index candidate) {
    index = index == null ? candidate : index;
  }

  /** The first names that match and follow one. */
  Sql names(String after, int limit) {
    Sql all = union("%1$s.name", after, " ORDER BY %2$s LIMIT " + limit);
    return new Sql(
        "SELECT name FROM " + all.text() + " ORDER BY name LIMIT " + limit, all.arguments());
  }

  Sql count() {
    Sql all = union("COUNT(*) AS size", "", "");
    return new Sql("SELECT SUM(size) FROM " + all.text(), all.arguments());
  }

  /**
   * H2 reads an index in order only for one value, and only if the sort begins with its column. The
   * CASE keeps it from choosing another index, and has it test the name before it reads the row. An
   * outer join keeps it from beginning with the other table.
   */
  private Sql union(String select, String after, String order) {
    Index walked = Objects.requireNonNullElse(index, new Index(null, null, List.of(), ""));
    String d = walked.source() == null ? "t" : "d";
    String column = walked.column() == null ? null : d + "." + walked.column();
    String part =
        "(SELECT %s FROM %s WHERE %s%s.name > ? AND CASE WHEN %s THEN NOT t.dropped%s ELSE FALSE END%s)"
            .formatted(
                select.formatted(d),
                walked.source() == null
                    ? "table_state t"
                    : walked.source() + " d LEFT JOIN table_state t ON t.name = d.name",
                walked.only() + (column == null ? "" : column + " = ? AND "),
                d,
                String.join(
                    " AND ", Collections.nCopies(nameLike.size(), d + ".name LIKE ? ESCAPE '!'")),
                String.join("", conditions),
                order.formatted(d, (column == null ? "" : column + ", ") + d + ".name"));
    int parts = Math.max(1, walked.values().size());
    List<Object> all = new ArrayList<>();
    for (int i = 0; i < parts; i++) {
      if (column != null) {
        all.add(walked.values().get(i));
      }
      all.add(after);
      all.addAll(nameLike);
      all.addAll(arguments);
    }
    return new Sql(
        "(" + String.join(" UNION ALL ", Collections.nCopies(parts, part)) + ") parts", all);
  }
}
