package dev.calve.core.job;

import java.io.Serializable;
import java.util.List;

/**
 * Iceberg metadata that holds exactly what a Hive table held at one listing. It is part of the
 * migration record.
 *
 * @param inventory the files that list each source file and what stands for it
 * @param listing the digest of that listing
 * @param spareColumns whether a file may hold columns that the table does not declare
 */
public record Mirror(
    String metadata, long snapshotId, List<String> inventory, String listing, boolean spareColumns)
    implements Serializable {}
