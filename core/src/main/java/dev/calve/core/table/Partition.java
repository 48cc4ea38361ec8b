package dev.calve.core.table;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  /** A key or a value, from its spelling in a folder's or a partition's name. */
  public static String unescape(String name) {
    return ESCAPE
        .matcher(name)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  /** A value as Hive spells it in a folder's name. */
  public static String escape(String value) {
    return Pattern.compile("[\\p{Cntrl}\"#%'*/:=?\\\\{\\[\\]^]")
        .matcher(value)
        .replaceAll(odd -> "%%%02X".formatted((int) odd.group().charAt(0)));
  }

  public Partition withProperties(Map<String, String> others) {
    return new Partition(values, location, layout, others);
  }
}
