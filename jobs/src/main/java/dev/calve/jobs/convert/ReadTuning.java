package dev.calve.jobs.convert;

import java.util.Map;
import org.apache.iceberg.TableProperties;

/** Table properties that suit Iceberg's readers to the files that Hive left. */
final class ReadTuning {
  /** With fewer files, a scan has few tasks anyway. */
  private static final long MANY_FILES = 10;

  /** Fits 32 files into Iceberg's least split, as many as Spark's Hive reader gives one task. */
  private static final long SMALL_FILE_COST = 512 << 10;

  private ReadTuning() {}

  /**
   * Iceberg sizes a scan's splits by its bytes, down to 16 MiB, and then counts each file as at
   * least 4 MiB. A table of small files would be read four files to a task, and more slowly than in
   * Hive.
   */
  static Map<String, String> properties(long files, long bytes) {
    return files >= MANY_FILES && bytes / files < TableProperties.SPLIT_OPEN_FILE_COST_DEFAULT
        ? Map.of(TableProperties.SPLIT_OPEN_FILE_COST, Long.toString(SMALL_FILE_COST))
        : Map.of();
  }
}
