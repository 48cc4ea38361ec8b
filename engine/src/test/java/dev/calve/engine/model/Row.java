package dev.calve.engine.model;

import java.util.Map;
import java.util.Set;

/**
 * A row, whose values follow from its id.
 *
 * @param day empty in a table without partitions
 * @param columns the numbers of the columns that it was written with
 */
record Row(int id, String day, Set<Integer> columns) {
  static int id(Map<String, String> shown) {
    return Integer.parseInt(shown.get("id"));
  }

  @Override
  public String toString() {
    return "row " + id + (day.isEmpty() ? "" : " of " + day);
  }
}
