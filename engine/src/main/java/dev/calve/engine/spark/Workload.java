package dev.calve.engine.spark;

/** The size of the job for which a worker is started, as far as it is known; 0 where it is not. */
public record Workload(long partitions, long files, long bytes) {
  public static final Workload UNKNOWN = new Workload(0, 0, 0);
}
