package dev.calve.core.evolve;

import dev.calve.core.CalveException;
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
    ArgumentScanner scanner =
        new ArgumentScanner(text, "'hour(ts), country, bucket(16, id)', or '()' for no partitions");
    return scanner.terms(
        before -> {
          PartitionTerm term = read(scanner);
          for (PartitionTerm earlier : before) {
            if (earlier.repeats(term)) {
              throw scanner.mistake("%s is redundant beside %s".formatted(term, earlier));
            }
          }
          return term;
        });
  }

  private static PartitionTerm read(ArgumentScanner scanner) {
    ColumnPath first = scanner.path();
    if (!scanner.take('(')) {
      return new PartitionTerm(IDENTITY, first, 0);
    }
    // Spark spells the time transforms in the plural.
    String transform =
        first.toString().toLowerCase(Locale.ROOT).replaceFirst("^(year|month|day|hour)s$", "$1");
    PartitionTerm term;
    if (transform.equals("bucket") || transform.equals("truncate")) {
      term = readWithWidth(scanner, transform);
    } else if (transform.equals(IDENTITY) || Grain.of(transform).isPresent()) {
      term = new PartitionTerm(transform, scanner.path(), 0);
    } else {
      throw CalveException.usage(
          "'%s' is not a transform. The transforms are year, month, day, hour, bucket and truncate."
              .formatted(first));
    }
    scanner.expect(')');
    return term;
  }

  /** Spark puts the number first and Trino last. */
  private static PartitionTerm readWithWidth(ArgumentScanner scanner, String transform) {
    Optional<Integer> leading = scanner.number();
    if (leading.isPresent()) {
      scanner.expect(',');
    }
    ColumnPath column = scanner.path();
    if (leading.isEmpty()) {
      scanner.expect(',');
    }
    int width = leading.orElseGet(scanner::requireNumber);
    if (width == 0) {
      throw scanner.mistake(transform + " needs a number above 0");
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
