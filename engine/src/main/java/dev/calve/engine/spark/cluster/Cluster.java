package dev.calve.engine.spark.cluster;

import dev.calve.core.job.Mailbox;
import dev.calve.engine.spark.Workload;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** One kind of cluster. */
interface Cluster extends AutoCloseable {
  /** Submits a worker, or finds the one that serves the mailbox already. */
  Submission submit(Mailbox mailbox, Workload workload);

  @Override
  default void close() {}

  /** A Spark application on the cluster. */
  interface Submission {
    /** Asks the cluster. */
    boolean ended();

    /** Its last known state or error, and where its log is. */
    String report();

    /** Cancels it unless it has ended, and removes what can go. */
    void cancel();
  }

  /** The application's name, by which it is found again. It is a valid DNS label. */
  static String name(Mailbox mailbox) {
    return "calve-"
        + UUID.nameUUIDFromBytes(mailbox.folder().getBytes(StandardCharsets.UTF_8))
            .toString()
            .replace("-", "")
            .substring(0, 20);
  }
}
