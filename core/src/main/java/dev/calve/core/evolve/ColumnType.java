package dev.calve.core.evolve;

import dev.calve.core.CalveException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A type in Iceberg's or Hive's notation.
 *
 * @param name Iceberg's name of a primitive type, or {@code struct}, {@code list} or {@code map}
 * @param approximate whether the Hive type that was written is narrower, as {@code smallint} is
 */
public record ColumnType(String name, boolean approximate, List<Member> members) {
  private static final int MAX_DEPTH = 50;

  /** A struct's field, a list's element, or a map's key or value. */
  public record Member(String name, ColumnType type) {}

  static ColumnType read(ArgumentScanner scanner, int depth) {
    if (depth > MAX_DEPTH) {
      throw scanner.mistake("types nest at most " + MAX_DEPTH + " deep");
    }
    String word = scanner.keyword();
    return switch (word) {
      case "boolean",
          "int",
          "long",
          "float",
          "double",
          "string",
          "binary",
          "date",
          "timestamp",
          "timestamptz",
          "uuid" ->
          primitive(word);
      case "integer" -> primitive("int");
      case "bigint" -> primitive("long");
      case "timestamp_ntz" -> primitive("timestamp");
      case "tinyint", "smallint" -> new ColumnType("int", true, List.of());
      case "char", "varchar" -> text(scanner);
      case "decimal" -> decimal(scanner);
      case "struct" -> struct(scanner, depth);
      case "list", "array" -> container(scanner, depth, "list", List.of("element"));
      case "map" -> container(scanner, depth, "map", List.of("key", "value"));
      default ->
          throw CalveException.usage(
              "'%s' is not a type. The types are boolean, int, long, float, double, decimal(p,s), string, binary, date, timestamp, timestamptz, uuid, struct<name:type>, list<type> and map<type,type>."
                  .formatted(word));
    };
  }

  private static ColumnType primitive(String name) {
    return new ColumnType(name, false, List.of());
  }

  private static ColumnType text(ArgumentScanner scanner) {
    if (!scanner.take('(')) {
      return primitive("string");
    }
    scanner.requireNumber();
    scanner.expect(')');
    return new ColumnType("string", true, List.of());
  }

  private static ColumnType decimal(ArgumentScanner scanner) {
    scanner.expect('(');
    int precision = scanner.requireNumber();
    int scale = scanner.take(',') ? scanner.requireNumber() : 0;
    scanner.expect(')');
    if (precision < 1 || precision > 38 || scale > precision) {
      throw scanner.mistake("a decimal has 1 to 38 digits, and no more than that after the point");
    }
    return primitive("decimal(" + precision + "," + scale + ")");
  }

  private static ColumnType struct(ArgumentScanner scanner, int depth) {
    scanner.expect('<');
    List<Member> fields = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    do {
      String name = scanner.checkNew(scanner.name());
      if (!seen.add(name)) {
        throw scanner.mistake("the field " + name + " stands twice");
      }
      scanner.take(':');
      fields.add(new Member(name, read(scanner, depth + 1)));
    } while (scanner.take(','));
    scanner.expect('>');
    return new ColumnType("struct", false, fields);
  }

  private static ColumnType container(
      ArgumentScanner scanner, int depth, String name, List<String> parts) {
    List<Member> members = new ArrayList<>();
    for (String part : parts) {
      scanner.expect(members.isEmpty() ? '<' : ',');
      members.add(new Member(part, read(scanner, depth + 1)));
    }
    scanner.expect('>');
    return new ColumnType(name, false, members);
  }

  @Override
  public String toString() {
    return members.isEmpty()
        ? name
        : members.stream()
            .map(m -> (name.equals("struct") ? m.name + ":" : "") + m.type)
            .collect(Collectors.joining(",", name + "<", ">"));
  }
}
