package dev.calve.jobs.spread;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

/** A part for each Spark task. */
public record OnCluster<T>(JavaRDD<T> rdd) implements Spread<T> {
  @Override
  public <R> Spread<R> mapParts(FlatMapFunction<Iterator<T>, R> step) {
    return new OnCluster<>(rdd.mapPartitions(step));
  }

  @Override
  public <R> Spread<R> flatMap(FlatMapFunction<T, R> step) {
    return new OnCluster<>(rdd.flatMap(step));
  }

  @Override
  public <R> Spread<R> map(Function<T, R> step) {
    return new OnCluster<>(rdd.map(step));
  }

  @Override
  public Spread<T> union(Spread<T> other) {
    return new OnCluster<>(rdd.union(((OnCluster<T>) other).rdd));
  }

  @Override
  public Spread<List<T>> grouped(Function<T, String> key, int parts) {
    return groups(keyed(key), new HashPartitioner(parts));
  }

  @Override
  public Spread<List<T>> sorted(Function<T, String> key, int parts) {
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
  private static <T> Spread<List<T>> groups(JavaPairRDD<String, T> keyed, Partitioner partitioner) {
    return new OnCluster<>(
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
  public Spread<T> widened(int parts) {
    return parts > rdd.getNumPartitions() ? new OnCluster<>(rdd.repartition(parts)) : this;
  }

  @Override
  public Spread<T> kept() {
    return new OnCluster<>(rdd.persist(StorageLevel.MEMORY_AND_DISK()));
  }

  @Override
  public <R> R sum(Function<Iterator<T>, R> ofPart, R zero, Function2<R, R, R> plus) {
    return rdd.mapPartitions(items -> List.of(ofPart.call(items)).iterator()).fold(zero, plus);
  }

  @Override
  public void close() {
    rdd.unpersist(false);
  }
}
