package dev.calve.engine.evolve;

import dev.calve.core.job.Job;
import dev.calve.engine.runner.Workload;

/** Runs a job on a Spark worker, and waits for its result. */
public interface Jobs {
  <R> R run(Job<R> job, Workload workload);
}
