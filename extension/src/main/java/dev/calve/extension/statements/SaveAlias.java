package dev.calve.extension.statements;

import java.util.Optional;
import org.apache.spark.sql.connector.catalog.Identifier;

/**
 * The name under which {@code saveAsTable} meets a converted table. With the real name, Spark would
 * drop the entry for an overwrite before any rule saw the write. With one that no table has, it
 * plans to create a table, and {@link HiveStatements} makes that plan a write to the real one.
 */
public final class SaveAlias {
  private static final String SUFFIX = "__calve_save_as_table";

  private SaveAlias() {}

  public static String alias(String table) {
    return table + SUFFIX;
  }

  /** The real name, if this is an alias. */
  public static Optional<String> real(String table) {
    return table.endsWith(SUFFIX)
        ? Optional.of(table.substring(0, table.length() - SUFFIX.length()))
        : Optional.empty();
  }

  public static Identifier real(Identifier table) {
    return real(table.name()).map(name -> Identifier.of(table.namespace(), name)).orElse(table);
  }
}
