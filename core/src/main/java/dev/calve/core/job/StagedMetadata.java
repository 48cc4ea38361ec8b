package dev.calve.core.job;

import java.io.Serializable;
import java.util.List;

/**
 * Iceberg metadata that holds exactly what a Hive table held at one listing. It is part of the
 * migration record.
 *
 * @param inventory the files that list each source file and what stands for it
 * @param listing the digest of that listing
 * @param unmappedNames those columns, as parent id and name, which the name mapping must never take
 *     up
 * @param spareColumns whether a file may hold columns that the table does not declare
 */
public record StagedMetadata(
    String metadata,
    long snapshotId,
    List<String> inventory,
    String listing,
    boolean spareColumns,
    List<String> unmappedNames)
    implements Serializable {
  /** The tag on the snapshot with which a table is cut over. */
  public static final String TAG = "calve-cutover";

  /** Set in the summary of each snapshot that takes in Hive's files. */
  public static final String SUMMARY_MARK = "calve.import";
}
