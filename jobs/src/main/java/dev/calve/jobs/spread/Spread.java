package dev.calve.jobs.spread;

import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;

/** Items that are worked on in parts, each of which fits in a task's memory once it is grouped. */
public interface Spread<T> extends AutoCloseable {
  <R> Spread<R> mapParts(FlatMapFunction<Iterator<T>, R> step);

  <R> Spread<R> flatMap(FlatMapFunction<T, R> step);

  <R> Spread<R> map(Function<T, R> step);

  /** The other must come from the same {@link Tasks}. */
  Spread<T> union(Spread<T> other);

  /** The items of each key. */
  Spread<List<T>> grouped(Function<T, String> key, int parts);

  /** The same, with each part holding a range of keys in order. It reads the items twice. */
  Spread<List<T>> sorted(Function<T, String> key, int parts);

  /** In at least so many parts. */
  Spread<T> widened(int parts);

  /** Computed once for all its uses, until it is closed. */
  Spread<T> kept();

  /** Runs the steps, and adds up what the parts give. */
  <R> R sum(Function<Iterator<T>, R> ofPart, R zero, Function2<R, R, R> plus);

  default T sum(T zero, Function2<T, T, T> plus) {
    return sum(
        items -> {
          T sum = zero;
          while (items.hasNext()) {
            sum = plus.call(sum, items.next());
          }
          return sum;
        },
        zero,
        plus);
  }

  @Override
  void close();
}
