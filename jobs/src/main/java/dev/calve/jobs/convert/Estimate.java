package dev.calve.jobs.convert;

import dev.calve.core.schema.SourceFormat;
import java.time.Duration;

/** How long a conversion would take, from the time that its assessment took on the same cluster. */
final class Estimate {
  /** Manifests, their verification and two more listings, for each second of inspecting. */
  private static final double WHOLE_PER_INSPECTION = 1.5;

  private static final double CUTOVER_SECONDS = 1;

  /** Of source bytes on one core, as the rewrite benchmark measures them. */
  private static final double TEXT_BYTES_PER_SECOND = 12e6;

  private static final double BINARY_BYTES_PER_SECOND = 4e6;

  /** Files that are read whole. */
  record Load(long files, long bytes) {}

  private Estimate() {}

  /** At worst a file is read by one task, and a few large files use only as many cores. */
  static long seconds(
      Duration inspection, Load rewritten, Load compared, SourceFormat format, int cores) {
    double rate = format.referable() ? BINARY_BYTES_PER_SECOND : TEXT_BYTES_PER_SECOND;
    return Math.round(
        CUTOVER_SECONDS
            + inspection.toMillis() / 1000.0 * WHOLE_PER_INSPECTION
            + (bytesPerCore(rewritten, cores) + bytesPerCore(compared, cores)) / rate);
  }

  private static double bytesPerCore(Load load, int cores) {
    return (double) load.bytes() / Math.max(1, Math.min(cores, load.files()));
  }
}
