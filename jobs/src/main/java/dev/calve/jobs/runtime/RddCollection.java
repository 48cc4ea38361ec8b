package dev.calve.jobs.runtime;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.apache.spark.RangePartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;
import scala.math.Ordering;
import scala.reflect.ClassTag;

/** An RDD: each part is one Spark task. */
public record RddCollection<T>(JavaRDD<T> rdd, Runnable release) implements ParallelCollection<T> {
  /** Spark measures what it caches again and again as it grows, but each batch only once. */
  private static final int CACHED_TOGETHER = 1_000;

  public RddCollection(JavaRDD<T> rdd) {
    this(rdd, () -> {});
  }

  @Override
  public <R> ParallelCollection<R> mapParts(FlatMapFunction<Iterator<T>, R> step) {
    return new RddCollection<>(rdd.mapPartitions(step));
  }

  @Override
  public <R> ParallelCollection<R> flatMap(FlatMapFunction<T, R> step) {
    return new RddCollection<>(rdd.flatMap(step));
  }

  @Override
  public <R> ParallelCollection<R> map(Function<T, R> step) {
    return new RddCollection<>(rdd.map(step));
  }

  @Override
  public ParallelCollection<T> union(ParallelCollection<T> other) {
    return new RddCollection<>(rdd.union(((RddCollection<T>) other).rdd));
  }

  @Override
  public ParallelCollection<List<T>> grouped(Function<T, String> key, int parts) {
    return groups(keyed(key), new HashPartitioner(parts));
  }

  @Override
  public ParallelCollection<List<T>> sorted(Function<T, String> key, int parts) {
    JavaPairRDD<String, T> keyed = keyed(key);
    return groups(
        keyed,
        new RangePartitioner<>(
            parts,
            keyed.rdd(),
            true,
            Ordering.String$.MODULE$,
            ClassTag.<String>apply(String.class)));
  }

  private JavaPairRDD<String, T> keyed(Function<T, String> key) {
    return rdd.mapToPair(item -> new Tuple2<>(key.call(item), item));
  }

  /** Spark's own grouping measures its buffer as it grows, which costs more than the grouping. */
  private static <T> ParallelCollection<List<T>> groups(
      JavaPairRDD<String, T> keyed, Partitioner partitioner) {
    return new RddCollection<>(
        keyed
            .partitionBy(partitioner)
            .mapPartitions(
                pairs -> {
                  Map<String, List<T>> groups = new TreeMap<>();
                  pairs.forEachRemaining(
                      pair ->
                          groups
                              .computeIfAbsent(pair._1(), absent -> new ArrayList<>(2))
                              .add(pair._2()));
                  return groups.values().iterator();
                }));
  }

  @Override
  public ParallelCollection<T> inAtLeast(int parts) {
    return parts > rdd.getNumPartitions() ? new RddCollection<>(rdd.repartition(parts)) : this;
  }

  @Override
  public ParallelCollection<T> cached() {
    JavaRDD<List<T>> batches =
        rdd.mapPartitions(RddCollection::batches).persist(StorageLevel.MEMORY_AND_DISK());
    return new RddCollection<>(batches.flatMap(List::iterator), () -> batches.unpersist(false));
  }

  private static <T> Iterator<List<T>> batches(Iterator<T> items) {
    return Iterators.partition(items, CACHED_TOGETHER);
  }

  @Override
  public <R> R sum(Function<Iterator<T>, R> ofPart, R zero, Function2<R, R, R> plus) {
    return rdd.mapPartitions(items -> List.of(ofPart.call(items)).iterator()).fold(zero, plus);
  }

  @Override
  public void close() {
    release.run();
  }
}
