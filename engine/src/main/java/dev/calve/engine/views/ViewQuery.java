package dev.calve.engine.views;

import dev.calve.core.table.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a view's query reads. Column names are in lower case, and are not resolved to a table, so a
 * name counts for every table that has such a column.
 *
 * @param reads the tables and views that it names
 * @param mentions the names that it uses, or null if it can read any column, as with a star
 * @param computes the names whose type can decide a result, or null if any can
 * @param setOperation whether it has a UNION or the like, which finds a common type
 * @param edits how to put a subquery in place of each table; none if the query was not understood
 */
record ViewQuery(
    String text,
    Set<TableName> reads,
    @Nullable Set<String> mentions,
    @Nullable Set<String> computes,
    boolean setOperation,
    List<Edit> edits) {

  /**
   * A change to the text that goes with a subquery for one table.
   *
   * @param subquery whether the text from {@code start} to {@code end} is the table's name
   * @param replacement what replaces that text otherwise
   */
  record Edit(TableName table, int start, int end, boolean subquery, String replacement) {}

  boolean mayRead(String column) {
    return mentions == null || mentions.contains(column.toLowerCase(Locale.ROOT));
  }

  boolean computesWith(String column) {
    return computes == null ? mayRead(column) : computes.contains(column.toLowerCase(Locale.ROOT));
  }

  /** The query, reading each of these tables through a subquery with that select list. */
  String through(Map<TableName, String> selectLists) {
    StringBuilder edited = new StringBuilder();
    int done = 0;
    for (Edit edit : edits) {
      String columns = selectLists.get(edit.table());
      if (columns != null) {
        edited
            .append(text, done, edit.start())
            .append(
                edit.subquery()
                    ? "(SELECT %s FROM %s)"
                        .formatted(columns, text.substring(edit.start(), edit.end()))
                    : edit.replacement());
        done = edit.end();
      }
    }
    return edited.append(text, done, text.length()).toString();
  }

  static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
