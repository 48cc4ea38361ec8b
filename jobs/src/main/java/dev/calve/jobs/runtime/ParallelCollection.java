package dev.calve.jobs.runtime;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;

/** The operations of an RDD that a conversion uses. Once grouped, a part must fit in memory. */
public interface ParallelCollection<T> extends AutoCloseable {
  <R> ParallelCollection<R> mapParts(FlatMapFunction<Iterator<T>, R> step);

  <R> ParallelCollection<R> flatMap(FlatMapFunction<T, R> step);

  <R> ParallelCollection<R> map(Function<T, R> step);

  /** The other must come from the same {@link Execution}. */
  ParallelCollection<T> union(ParallelCollection<T> other);

  /** The items of each key. */
  ParallelCollection<List<T>> grouped(Function<T, String> key, int parts);

  /** The same, with each part holding a range of keys in order. It reads the items twice. */
  ParallelCollection<List<T>> sorted(Function<T, String> key, int parts);

  /** Repartitioned, if it has fewer parts. */
  ParallelCollection<T> inAtLeast(int parts);

  /** Computed once for all its uses, until it is closed. */
  ParallelCollection<T> cached();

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

  /** All the items, which must be few. */
  default List<T> collect() {
    return sum(
        items -> {
          List<T> part = new ArrayList<>();
          items.forEachRemaining(part::add);
          return part;
        },
        List.of(),
        (one, other) -> Stream.concat(one.stream(), other.stream()).toList());
  }

  @Override
  void close();
}
