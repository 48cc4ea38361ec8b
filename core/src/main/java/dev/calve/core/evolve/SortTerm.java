package dev.calve.core.evolve;

import java.util.List;

/** One column of a sort order. */
public record SortTerm(ColumnPath column, boolean descending, boolean nullsFirst) {

  /** Joins the parts of an order. One that cannot be read is a usage error. */
  public static String checked(List<String> parts) {
    String order = String.join(", ", parts);
    parseOrder(order);
    return order;
  }

  /** Reads a whole order, as SQL writes it. {@code ()} is no order. */
  public static List<SortTerm> parseOrder(String text) {
    ArgumentScanner scanner =
        new ArgumentScanner(text, "'country, ts DESC NULLS FIRST', or '()' for no order");
    return scanner.terms(
        before -> {
          SortTerm term = read(scanner);
          if (before.stream().anyMatch(earlier -> earlier.column.same(term.column))) {
            throw scanner.mistake(term.column + " is named twice");
          }
          return term;
        });
  }

  private static SortTerm read(ArgumentScanner scanner) {
    ColumnPath column = scanner.path();
    boolean descending = !scanner.take("asc") && scanner.take("desc");
    if (!scanner.take("nulls")) {
      return new SortTerm(column, descending, !descending);
    }
    boolean first = scanner.take("first");
    if (!first && !scanner.take("last")) {
      throw scanner.mistake("NULLS needs FIRST or LAST");
    }
    return new SortTerm(column, descending, first);
  }
}
