package dev.calve.service.store;

import dev.calve.core.status.Client;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one lineage event says.
 *
 * @param run the run of the whole job, which its statements share
 * @param verdict null if the event does not show whether the job is ready for Iceberg
 */
public record JobRun(
    String namespace,
    String job,
    String run,
    Instant at,
    @Nullable Verdict verdict,
    List<Use> uses) {

  /** Whether a job is ready, and a sentence on how that is known. */
  public record Verdict(Client.Ready ready, String reason) {}

  /**
   * A dataset that the job reads or writes.
   *
   * @param iceberg whether it does so through Iceberg
   */
  public record Use(String dataset, Client.Direction role, boolean iceberg) {}

  /** The same for each spelling of a folder: s3a or s3, with a slash at the end or without. */
  public static String folder(String location) {
    return Digests.of(
        location
            .replaceFirst("^s3[an]:", "s3:")
            .replaceFirst("^(file:)?/+", "file:/")
            // Clients name one NameNode by its service, or by any of its hosts.
            .replaceFirst("^hdfs:(//[^/]*)?", "hdfs:")
            .replaceFirst("(?<!/)/++$", ""));
  }

  String jobId() {
    return Digests.of(namespace, job);
  }
}
