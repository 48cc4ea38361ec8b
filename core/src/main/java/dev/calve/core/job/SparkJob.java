package dev.calve.core.job;

/** Work for a Spark worker, which answers with an {@code R}. Implementations are records. */
public interface SparkJob<R> {
  Class<R> resultType();
}
