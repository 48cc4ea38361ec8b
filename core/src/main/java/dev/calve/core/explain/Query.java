package dev.calve.core.explain;

import dev.calve.core.CalveException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A read of one table.
 *
 * @param select the columns; none means all
 * @param where a Spark SQL predicate
 */
public record Query(List<String> select, @Nullable String where) {
  public static final Query ALL = new Query(List.of(), null);

  private static final int MAX_LENGTH = 100_000;

  /** This query, or a usage error if it is beyond the limits. */
  public Query checked() {
    if (String.join(",", select).length() > MAX_LENGTH) {
      throw CalveException.usage("The list of columns has more than 100,000 characters.");
    }
    if (where != null) {
      if (where.length() > MAX_LENGTH) {
        throw CalveException.usage("A predicate has at most 100,000 characters.");
      }
      PredicateLimits.check(where);
    }
    return this;
  }
}
