package dev.calve.core.evolve;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column, or a field inside one, by its names from the top down. */
public record ColumnPath(List<String> names) {
  public static ColumnPath parse(String text) {
    ArgumentScanner scanner =
        new ArgumentScanner(text, "name or name.field, with odd names in backticks");
    ColumnPath path = scanner.path();
    scanner.end();
    return path;
  }

  public String last() {
    return names.get(names.size() - 1);
  }

  /** Has no names for a top-level column. */
  public ColumnPath parent() {
    return new ColumnPath(names.subList(0, names.size() - 1));
  }

  public ColumnPath child(String name) {
    return new ColumnPath(Stream.concat(names.stream(), Stream.of(name)).toList());
  }

  /** Whether this is the other path or lies inside it, in any letter case. */
  public boolean within(ColumnPath other) {
    return names.size() >= other.names.size()
        && IntStream.range(0, other.names.size())
            .allMatch(i -> names.get(i).equalsIgnoreCase(other.names.get(i)));
  }

  public boolean same(ColumnPath other) {
    return within(other) && other.within(this);
  }

  @Override
  public String toString() {
    return String.join(".", names);
  }
}
