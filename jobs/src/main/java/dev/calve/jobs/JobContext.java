package dev.calve.jobs;

import dev.calve.core.status.Progress;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;

/** What a running job is given: Spark, storage, and a way to say how far it has come. */
public final class JobContext {
  /** Below this, a task costs more than it does. */
  private static final int LEAST_ITEMS_PER_TASK = 32;

  private final JavaSparkContext spark;
  private final Site site;
  private volatile Supplier<Progress> progress = () -> new Progress("starting", 0, 0);

  public JobContext(JavaSparkContext spark, Site site) {
    this.spark = spark;
    this.site = site;
  }

  public JavaSparkContext spark() {
    return spark;
  }

  /** A session of this job's own. Most jobs need none, and the first takes seconds to start. */
  public SparkSession session() {
    return SparkSession.builder().sparkContext(spark.sc()).getOrCreate().newSession();
  }

  public Site site() {
    return site;
  }

  public Progress progress() {
    return progress.get();
  }

  public void step(String step) {
    progress = () -> new Progress(step, 0, 0);
  }

  /** Begins a step whose progress is what tasks add to the counter. */
  public LongAccumulator step(String step, long total) {
    LongAccumulator done = spark.sc().longAccumulator();
    progress = () -> new Progress(step, Math.min(done.value(), total), total);
    return done;
  }

  /** Begins a step whose progress is the number of calls to a function. */
  public <T, R> Function<T, R> counting(String step, long total, Function<T, R> function) {
    LongAccumulator done = step(step, total);
    return item -> {
      done.add(1);
      return function.call(item);
    };
  }

  /** One task for each item. */
  public <T> JavaRDD<T> distribute(List<T> items) {
    return spark.parallelize(items, Math.max(1, items.size()));
  }

  /** Enough tasks to keep every core busy, and each one small. */
  public int tasksFor(long items, int mostPerTask) {
    long busy = Math.min(spark.defaultParallelism(), items / LEAST_ITEMS_PER_TASK);
    return Math.toIntExact(Math.max(Math.max(1, busy), (items + mostPerTask - 1) / mostPerTask));
  }
}
