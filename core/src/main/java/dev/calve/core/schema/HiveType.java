package dev.calve.core.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A column's declared type.
 *
 * @param size a decimal's precision, or the length of a CHAR or VARCHAR
 * @param fields a struct's fields, a list's element, or a map's key and value
 * @param text the declaration, in lower case
 */
public record HiveType(Kind kind, int size, int scale, List<Field> fields, String text)
    implements Serializable {

  /** The kinds of type. */
  public enum Kind {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    CHAR,
    VARCHAR,
    BINARY,
    DATE,
    /** Hive's own: an instant or a wall-clock time, depending on the file format. */
    TIMESTAMP,
    WALL_CLOCK,
    INSTANT,
    LIST,
    MAP,
    /** Also a union, as {@link #union} shows it. */
    STRUCT,
    /** An interval or anything else that Iceberg has no type for. */
    UNSUPPORTED
  }

  /** A column, or a part of a nested one. */
  public record Field(String name, HiveType type, @Nullable String comment)
      implements Serializable {}

  /** Reads Hive's notation. What cannot be read is {@link Kind#UNSUPPORTED}. */
  public static HiveType parse(String text) {
    return TypeParser.parse(text);
  }

  public static HiveType list(HiveType element) {
    return new HiveType(
        Kind.LIST,
        0,
        0,
        List.of(new Field("element", element, null)),
        "array<" + element.text + ">");
  }

  public static HiveType map(HiveType key, HiveType value) {
    return new HiveType(
        Kind.MAP,
        0,
        0,
        List.of(new Field("key", key, null), new Field("value", value, null)),
        "map<" + key.text + "," + value.text + ">");
  }

  public static HiveType struct(List<Field> fields) {
    String text =
        fields.stream()
            .map(f -> f.name.toLowerCase(Locale.ROOT) + ":" + f.type.text)
            .collect(Collectors.joining(",", "struct<", ">"));
    return new HiveType(
        fields.isEmpty() ? Kind.UNSUPPORTED : Kind.STRUCT, 0, 0, List.copyOf(fields), text);
  }

  /** A union as Trino shows it: a struct of its tag and of one field for each alternative. */
  static HiveType union(List<HiveType> alternatives) {
    List<Field> fields =
        new ArrayList<>(
            List.of(
                new Field("tag", new HiveType(Kind.TINYINT, 0, 0, List.of(), "tinyint"), null)));
    alternatives.forEach(type -> fields.add(new Field("field" + (fields.size() - 1), type, null)));
    String text =
        alternatives.stream()
            .map(HiveType::text)
            .collect(Collectors.joining(",", "uniontype<", ">"));
    return new HiveType(Kind.STRUCT, 0, 0, List.copyOf(fields), text);
  }

  /** Whether Hive knows this struct as a {@code uniontype}. */
  public boolean declaredAsUnion() {
    return text.startsWith("uniontype<");
  }

  public boolean holdsUnion() {
    return declaredAsUnion() || fields.stream().anyMatch(field -> field.type.holdsUnion());
  }

  static HiveType unsupported(String text) {
    return new HiveType(Kind.UNSUPPORTED, 0, 0, List.of(), text);
  }

  /** Whether this type, or one inside it, is of a kind. */
  public boolean holds(Kind wanted) {
    return kind == wanted || fields.stream().anyMatch(field -> field.type.holds(wanted));
  }
}
