package dev.calve.storage.source;

import dev.calve.core.table.Partition;
import java.io.Serializable;

/** A partition and what its folder holds. */
public record ListedPartition(Partition partition, FolderListing listing) implements Serializable {}
