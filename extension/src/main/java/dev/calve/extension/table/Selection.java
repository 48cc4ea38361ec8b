package dev.calve.extension.table;

import dev.calve.extension.version.ThisSpark;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some of Hive's partitions.
 *
 * @param positions the keys that it restricts; with none, it is the whole table
 * @param tuples the values that those keys may have together
 */
public record Selection(Keys keys, List<Integer> positions, Set<List<@Nullable Object>> tuples) {
  /** The partitions that a whole or partial {@code PARTITION (…)} names. */
  public static Selection of(Keys keys, SortedMap<Integer, String> spec) {
    List<@Nullable Object> values = new ArrayList<>();
    spec.forEach((key, text) -> values.add(keys.parse(key, text)));
    return new Selection(keys, List.copyOf(spec.keySet()), Set.of(values));
  }

  public static Selection of(Keys keys, Set<List<@Nullable Object>> partitions) {
    return new Selection(keys, IntStream.range(0, keys.size()).boxed().toList(), partitions);
  }

  public boolean contains(List<@Nullable Object> partition) {
    return tuples.contains(positions.stream().<@Nullable Object>map(partition::get).toList());
  }

  /** Whether it names each of its partitions in full. */
  public boolean complete() {
    return positions.size() == keys.size();
  }

  /** For Iceberg's scans. */
  public Expression filter() {
    return condition(
        Expressions.alwaysTrue(),
        Expressions.alwaysFalse(),
        Expressions::and,
        Expressions::or,
        key -> Expressions.isNull(keys.names().get(key)),
        (key, values) -> Expressions.in(keys.names().get(key), values));
  }

  /** For Spark's queries; never null. */
  public Column column() {
    return condition(
            functions.lit(true),
            functions.lit(false),
            Column::and,
            Column::or,
            key -> keys.column(key).isNull(),
            (key, values) ->
                keys.column(key)
                    .isin(
                        values.stream()
                            .map(value -> ThisSpark.column(keys.literal(key, value)))
                            .toArray()))
        .eqNullSafe(true);
  }

  /**
   * Tuples that differ in their last value share one IN, and the ORs nest shallowly: there may be
   * thousands.
   */
  private <T> T condition(
      T all,
      T none,
      BinaryOperator<T> and,
      BinaryOperator<T> or,
      IntFunction<T> isNull,
      BiFunction<Integer, List<Object>, T> in) {
    if (tuples.isEmpty() || positions.isEmpty()) {
      return tuples.isEmpty() ? none : all;
    }
    BiFunction<Integer, List<@Nullable Object>, T> among =
        (key, values) -> {
          List<Object> present = new ArrayList<>();
          values.forEach(value -> Optional.ofNullable(value).ifPresent(present::add));
          T any = present.isEmpty() ? none : in.apply(key, present);
          return present.size() == values.size() ? any : or.apply(any, isNull.apply(key));
        };
    int last = positions.size() - 1;
    Map<List<@Nullable Object>, List<@Nullable Object>> byPrefix = new HashMap<>();
    tuples.forEach(
        tuple ->
            byPrefix
                .computeIfAbsent(tuple.subList(0, last), prefix -> new ArrayList<>())
                .add(tuple.get(last)));
    Deque<T> terms = new ArrayDeque<>();
    byPrefix.forEach(
        (prefix, values) -> {
          T term = among.apply(positions.get(last), values);
          for (int i = 0; i < last; i++) {
            term = and.apply(among.apply(positions.get(i), prefix.subList(i, i + 1)), term);
          }
          terms.add(term);
        });
    while (terms.size() > 1) {
      terms.add(or.apply(terms.remove(), terms.remove()));
    }
    return terms.remove();
  }
}
