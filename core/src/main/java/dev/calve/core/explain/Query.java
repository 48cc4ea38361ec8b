package dev.calve.core.explain;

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
}
