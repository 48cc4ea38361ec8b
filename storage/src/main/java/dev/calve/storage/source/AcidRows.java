package dev.calve.storage.source;

import java.io.Serializable;
import java.util.List;

/**
 * What decides which rows of a full ACID table's file count. It is part of the migration record.
 *
 * @param skipped the write ids whose rows in the file do not count
 * @param deletes the files of delete events that may name its rows
 * @param before for a file without row ids, those whose rows are numbered ahead of its own
 * @param writeId the write that such a file's rows count as
 * @param bucket their bucket and statement, packed as in a delete event
 */
public record AcidRows(
    List<Long> skipped, List<Part> deletes, List<Part> before, long writeId, int bucket)
    implements Serializable {

  /** Another file, and the write ids whose rows in it do not count. */
  public record Part(String location, long size, List<Long> skipped) implements Serializable {}
}
