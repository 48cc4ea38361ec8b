package dev.calve.jobs.runtime;

import dev.calve.core.CalveException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;

/**
 * Runs each step at once on the calling thread. For few files, scheduling Spark's stages takes
 * longer than the work.
 */
public final class SingleTaskExecution implements Execution {
  @Override
  public <T> ParallelCollection<T> parallelize(List<T> items, int parts) {
    return new Items<>(items);
  }

  @Override
  public int cores() {
    return 1;
  }

  @Override
  public Counter step(String step, long total) {
    return items -> {};
  }

  private static <R> R run(Callable<R> step) {
    if (Thread.currentThread().isInterrupted()) {
      throw CalveException.failed("Cancelled.");
    }
    try {
      return step.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private record Items<T>(List<T> items) implements ParallelCollection<T> {
    @Override
    public <R> ParallelCollection<R> mapParts(FlatMapFunction<Iterator<T>, R> step) {
      List<R> results = new ArrayList<>();
      run(() -> step.call(items.iterator())).forEachRemaining(results::add);
      return new Items<>(results);
    }

    @Override
    public <R> ParallelCollection<R> flatMap(FlatMapFunction<T, R> step) {
      List<R> results = new ArrayList<>();
      items.forEach(item -> run(() -> step.call(item)).forEachRemaining(results::add));
      return new Items<>(results);
    }

    @Override
    public <R> ParallelCollection<R> map(Function<T, R> step) {
      return new Items<>(items.stream().map(item -> run(() -> step.call(item))).toList());
    }

    @Override
    public ParallelCollection<T> union(ParallelCollection<T> other) {
      return new Items<>(Stream.concat(items.stream(), ((Items<T>) other).items.stream()).toList());
    }

    @Override
    public ParallelCollection<List<T>> grouped(Function<T, String> key, int parts) {
      return sorted(key, parts);
    }

    @Override
    public ParallelCollection<List<T>> sorted(Function<T, String> key, int parts) {
      Map<String, List<T>> groups = new TreeMap<>();
      items.forEach(
          item ->
              groups
                  .computeIfAbsent(run(() -> key.call(item)), absent -> new ArrayList<>())
                  .add(item));
      return new Items<>(List.copyOf(groups.values()));
    }

    @Override
    public ParallelCollection<T> inAtLeast(int parts) {
      return this;
    }

    @Override
    public ParallelCollection<T> cached() {
      return this;
    }

    @Override
    public <R> R sum(Function<Iterator<T>, R> ofPart, R zero, Function2<R, R, R> plus) {
      return run(() -> plus.call(zero, ofPart.call(items.iterator())));
    }

    @Override
    public void close() {}
  }
}
