package dev.calve.core.evolve;

import dev.calve.core.CalveException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One field of a partition spec.
 *
 * @param width the number of buckets or the width of a truncation; otherwise 0
 */
public record PartitionTerm(String transform, ColumnPath column, int width) {
  public static final String IDENTITY = "identity";

  public static PartitionTerm of(Grain grain, ColumnPath column) {
    return new PartitionTerm(grain.label(), column, 0);
  }

  /** Reads a whole spec. {@code ()} is the spec of an unpartitioned table. */
  public static List<PartitionTerm> parseSpec(String text) {
    Cursor cursor =
        new Cursor(text, "'hour(ts), country, bucket(16, id)', or '()' for no partitions");
    List<PartitionTerm> terms = new ArrayList<>();
    boolean enclosed = cursor.take('(');
    if (!enclosed || !cursor.take(')')) {
      do {
        PartitionTerm term = read(cursor);
        for (PartitionTerm earlier : terms) {
          if (earlier.repeats(term)) {
            throw cursor.mistake("%s is redundant beside %s".formatted(term, earlier));
          }
        }
        terms.add(term);
      } while (cursor.take(','));
      if (enclosed) {
        cursor.expect(')');
      }
    }
    cursor.end();
    return terms;
  }

  private static PartitionTerm read(Cursor cursor) {
    ColumnPath first = cursor.path();
    if (!cursor.take('(')) {
      return new PartitionTerm(IDENTITY, first, 0);
    }
    // Spark spells the time transforms in the plural.
    String transform =
        first.toString().toLowerCase(Locale.ROOT).replaceFirst("^(year|month|day|hour)s$", "$1");
    PartitionTerm term;
    if (transform.equals("bucket") || transform.equals("truncate")) {
      term = readWithWidth(cursor, transform);
    } else if (transform.equals(IDENTITY) || Grain.of(transform).isPresent()) {
      term = new PartitionTerm(transform, cursor.path(), 0);
    } else {
      throw CalveException.usage(
          "'%s' is not a transform. The transforms are year, month, day, hour, bucket and truncate."
              .formatted(first));
    }
    cursor.expect(')');
    return term;
  }

  /** Spark puts the number first and Trino last. */
  private static PartitionTerm readWithWidth(Cursor cursor, String transform) {
    Optional<Integer> leading = cursor.number();
    if (leading.isPresent()) {
      cursor.expect(',');
    }
    ColumnPath column = cursor.path();
    if (leading.isEmpty()) {
      cursor.expect(',');
    }
    int width = leading.orElseGet(cursor::requireNumber);
    if (width == 0) {
      throw cursor.mistake(transform + " needs a number above 0");
    }
    return new PartitionTerm(transform, column, width);
  }

  public Optional<Grain> grain() {
    return Grain.of(transform);
  }

  /** Whether this is a time transform of that column. */
  public boolean timeOf(ColumnPath other) {
    return grain().isPresent() && column.same(other);
  }

  public boolean same(PartitionTerm other) {
    return transform.equals(other.transform) && width == other.width && column.same(other.column);
  }

  private boolean repeats(PartitionTerm other) {
    return column.same(other.column)
        && (transform.equals(other.transform)
            || (grain().isPresent() && other.grain().isPresent()));
  }

  @Override
  public String toString() {
    return transform.equals(IDENTITY)
        ? column.toString()
        : transform + "(" + (width == 0 ? "" : width + ", ") + column + ")";
  }
}
