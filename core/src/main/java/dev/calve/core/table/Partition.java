package dev.calve.core.table;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A registered partition.
 *
 * @param values unescaped, in the order of the table's partition keys
 * @param location empty where the catalog gives none
 */
public record Partition(
    List<String> values, String location, Layout layout, Map<String, String> properties)
    implements Serializable {
  /** How Hive spells a null value. */
  public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
}
