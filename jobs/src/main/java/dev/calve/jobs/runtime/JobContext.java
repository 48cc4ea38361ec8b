package dev.calve.jobs.runtime;

import dev.calve.core.status.Progress;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;

/** What a running job is given: Spark, storage, and a way to say how far it has come. */
public final class JobContext implements Execution {
  private final JavaSparkContext spark;
  private final WorkerEnvironment environment;
  private volatile Supplier<Progress> progress = () -> new Progress("starting", 0, 0);

  public JobContext(JavaSparkContext spark, WorkerEnvironment environment) {
    this.spark = spark;
    this.environment = environment;
  }

  public JavaSparkContext spark() {
    return spark;
  }

  /** A session of this job's own. Most jobs need none, and the first takes seconds to start. */
  public SparkSession session() {
    return SparkSession.builder().sparkContext(spark.sc()).getOrCreate().newSession();
  }

  public WorkerEnvironment environment() {
    return environment;
  }

  public Progress progress() {
    return progress.get();
  }

  public void step(String step) {
    progress = () -> new Progress(step, 0, 0);
  }

  @Override
  public Counter step(String step, long total) {
    LongAccumulator done = spark.sc().longAccumulator();
    progress = () -> new Progress(step, Math.min(done.value(), total), total);
    return items -> done.add(items);
  }

  @Override
  public <T> ParallelCollection<T> parallelize(List<T> items, int parts) {
    return new RddCollection<>(spark.parallelize(items, parts));
  }

  @Override
  public int cores() {
    return spark.defaultParallelism();
  }

  /** Runs work in one task, where the jars that a user adds are. */
  public <R> R inTask(Function0<R> work) {
    return spark.parallelize(List.of(true), 1).map(only -> work.call()).collect().get(0);
  }
}
