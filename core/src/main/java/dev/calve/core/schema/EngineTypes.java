package dev.calve.core.schema;

import java.util.Map;
import java.util.regex.Pattern;

/**
 * How query engines show a type, given as a plan spells Iceberg's: {@code list<struct<a:long>>}.
 */
public final class EngineTypes {
  /** A word that is not a struct field's name. */
  private static final Pattern TYPE = Pattern.compile("(?<=^|[<,:])[a-z]+(?=$|[<>,])");

  private static final Map<String, String> SPARK =
      Map.of(
          "long", "bigint",
          "timestamp", "timestamp_ntz",
          "timestamptz", "timestamp",
          "list", "array");
  private static final Map<String, String> TRINO =
      Map.of(
          "int", "integer",
          "long", "bigint",
          "float", "real",
          "string", "varchar",
          "binary", "varbinary",
          "timestamp", "timestamp(6)",
          "timestamptz", "timestamp(6) with time zone",
          "list", "array",
          "struct", "row");

  private EngineTypes() {}

  public static String spark(String icebergType) {
    return translated(icebergType, SPARK);
  }

  public static String trino(String icebergType) {
    return translated(icebergType, TRINO).replace('<', '(').replace('>', ')').replace(':', ' ');
  }

  /** How often a type occurs in another, which may be nested. */
  public static long count(String wanted, String type) {
    return Pattern.compile("(?<=^|[<,:])" + wanted + "(?=$|[>,])").matcher(type).results().count();
  }

  private static String translated(String type, Map<String, String> words) {
    return TYPE.matcher(type).replaceAll(word -> words.getOrDefault(word.group(), word.group()));
  }
}
