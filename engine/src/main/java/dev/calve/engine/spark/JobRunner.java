package dev.calve.engine.spark;

import dev.calve.core.job.Mailbox;

/** A way to run Spark. It starts workers; jobs reach them through their mailbox. */
public interface JobRunner extends AutoCloseable {
  /** The folder that holds mailboxes, on storage that the coordinator and the workers both see. */
  String mailboxes();

  /**
   * Starts {@link Mailbox#WORKER_CLASS} on a mailbox, or finds the worker that already serves it.
   */
  RunningWorker start(Mailbox mailbox, Workload workload);

  /** Starts a worker for jobs that read little more than footers. */
  default RunningWorker startLight(Mailbox mailbox) {
    return start(mailbox, Workload.UNKNOWN);
  }

  /** Whether a worker goes on when the coordinator dies. */
  default boolean detached() {
    return false;
  }

  @Override
  default void close() {}
}
