package dev.calve.core.table;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.calve.core.CalveException;
import java.io.Serializable;
import java.util.Locale;

/** A table's name, in lower case as both catalogs store it. */
public record TableName(String database, String table)
    implements Comparable<TableName>, Serializable {
  @JsonCreator(mode = JsonCreator.Mode.DISABLED)
  public TableName {
    database = database.toLowerCase(Locale.ROOT);
    table = table.toLowerCase(Locale.ROOT);
  }

  /** Reads {@code database.table}. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static TableName parse(String text) {
    String name = text.strip();
    int dot = name.indexOf('.');
    if (dot <= 0 || dot == name.length() - 1 || name.chars().anyMatch(Character::isISOControl)) {
      throw CalveException.usage(
          "'%s' is not a table name. Write it as database.table.".formatted(text));
    }
    return new TableName(name.substring(0, dot), name.substring(dot + 1));
  }

  @Override
  public int compareTo(TableName other) {
    return toString().compareTo(other.toString());
  }

  @JsonValue
  @Override
  public String toString() {
    return database + "." + table;
  }
}
