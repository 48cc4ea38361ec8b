package dev.calve.core.table;

import java.time.Instant;

/**
 * A view as the catalog holds it. A text that the catalog does not give is the empty string.
 *
 * @param originalText what its author wrote; Trino keeps its whole definition here
 * @param expandedText the query that Hive and Spark run
 */
public record View(HiveTable entry, String originalText, String expandedText, Instant created) {

  public TableName name() {
    return entry.name();
  }
}
