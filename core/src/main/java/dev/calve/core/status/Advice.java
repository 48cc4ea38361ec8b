package dev.calve.core.status;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import java.util.EnumSet;
import java.util.Set;

/** The findings that help with deciding how to convert, and are noise once that is done. */
public final class Advice {
  private static final Set<Code> BEFORE_CONVERSION =
      EnumSet.of(
          Code.RECENT_WRITES,
          Code.BECOMES_EXTERNAL,
          Code.BUCKETING_DROPPED,
          Code.STATISTICS_DROPPED,
          Code.TIMESTAMP_NTZ,
          Code.TRINO_TIMESTAMPS,
          Code.NOT_PARQUET,
          Code.HIVE_ENGINE_READERS,
          Code.PARTITION_INDEXES,
          Code.PROJECTION_ENDS,
          Code.EMPTY_PARTITIONS);

  /** The causes of a rewrite, which the rewrite has removed. */
  private static final Set<Code> REWRITTEN =
      EnumSet.range(Code.FILE_FORMAT, Code.READS_DIFFERENTLY);

  private Advice() {}

  /** A converted table keeps its alarms, and what is still true of its rows. */
  public static TableStatus withoutOutdated(TableStatus status) {
    return status.format().equals("iceberg")
        ? status.withFindings(status.findings().stream().filter(f -> !outdated(f)).toList())
        : status;
  }

  private static boolean outdated(Finding finding) {
    return !finding.blocks()
        && (BEFORE_CONVERSION.contains(finding.code()) || REWRITTEN.contains(finding.code()));
  }
}
