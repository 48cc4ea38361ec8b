package dev.calve.core.table;

import java.util.Locale;
import java.util.Optional;

/** A table name in which {@code *} stands for any text and {@code ?} for one character. */
public record TablePattern(String database, String table) {
  public static final TablePattern ALL = new TablePattern("*", "*");

  public static TablePattern parse(String text) {
    if (text.strip().equals("*")) {
      return ALL;
    }
    TableName name = TableName.parse(text);
    return new TablePattern(name.database(), name.table());
  }

  /** The one table that this names, unless it is a glob. */
  public Optional<TableName> exact() {
    return hasWildcard(database) || hasWildcard(table)
        ? Optional.empty()
        : Optional.of(new TableName(database, table));
  }

  public boolean matchesDatabase(String name) {
    return globMatches(database, name.toLowerCase(Locale.ROOT));
  }

  public boolean matches(TableName name) {
    return globMatches(database, name.database()) && globMatches(table, name.table());
  }

  private static boolean hasWildcard(String glob) {
    return glob.contains("*") || glob.contains("?");
  }

  /** Backtracks to the last star only, so that no pattern takes exponential time. */
  public static boolean globMatches(String glob, String text) {
    int g = 0;
    int t = 0;
    int star = -1;
    int resume = 0;
    while (t < text.length()) {
      if (g < glob.length() && glob.charAt(g) == '*') {
        star = g++;
        resume = t;
      } else if (g < glob.length() && (glob.charAt(g) == '?' || glob.charAt(g) == text.charAt(t))) {
        g++;
        t++;
      } else if (star >= 0) {
        g = star + 1;
        t = ++resume;
      } else {
        return false;
      }
    }
    return glob.substring(g).chars().allMatch(c -> c == '*');
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
