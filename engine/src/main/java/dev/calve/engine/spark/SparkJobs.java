package dev.calve.engine.spark;

import dev.calve.core.job.SparkJob;
import dev.calve.core.request.Options;
import dev.calve.engine.api.ProgressListener;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Runs jobs on Spark, and waits for their results. */
public interface SparkJobs extends AutoCloseable {
  /** Begins the name of a job that no later coordinator could make use of. */
  String ANONYMOUS = "job-";

  /**
   * A new folder that jobs can read, for input that belongs in no record. The caller deletes it.
   */
  String scratchFolder();

  /** Lets Spark start while the catalog is read. */
  void warmUp(Options options);

  default <R> R run(SparkJob<R> job, Workload workload, ProgressListener listener) {
    return run(ANONYMOUS + UUID.randomUUID(), job, workload, listener);
  }

  /**
   * Runs a job under a name that was never used before. Throws {@link SourceChangedException} if a
   * writer changed a file under it.
   */
  <R> R run(String name, SparkJob<R> job, Workload workload, ProgressListener listener);

  /** Whether a job goes on when this coordinator dies, so that the next can {@link #rejoin} it. */
  boolean detached();

  /** The named jobs that an earlier coordinator left with a worker that still runs. */
  List<String> leftRunning();

  /** Waits for one of {@link #leftRunning}. Empty if it fails, or someone else waits for it. */
  <R> Optional<R> rejoin(String name, Class<R> resultType, ProgressListener listener);

  @Override
  void close();
}
