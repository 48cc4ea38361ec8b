package dev.calve.catalog.commit;

import dev.calve.catalog.api.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.Json;

/** {@link Entry#original()}, which is stored for as long as a table can be rolled back. */
public record Original(int format, Kind catalog, String definition) {
  private static final int FORMAT = 1;

  /** The catalog whose form the definition has. The names are stored. */
  public enum Kind {
    METASTORE,
    GLUE
  }

  public static String wrap(Kind catalog, String definition) {
    return Json.text(new Original(FORMAT, catalog, definition));
  }

  public static String unwrap(Kind catalog, Entry entry) {
    Original original = Json.read(entry.original(), Original.class);
    if (original.format > FORMAT) {
      throw CalveException.failed(
          "The record of %s was written by a newer calve. Upgrade calve."
              .formatted(entry.table().name()));
    }
    if (original.catalog != catalog) {
      throw CalveException.failed(
          "The record of %s was made on another kind of catalog, and cannot be restored on this one."
              .formatted(entry.table().name()));
    }
    return original.definition;
  }
}
