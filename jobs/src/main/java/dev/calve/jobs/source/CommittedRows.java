package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileChangedException;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.shape.OrcFooter;
import dev.calve.jobs.source.RowIds.Column;
import dev.calve.storage.source.AcidRows;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import org.apache.orc.Reader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * The rows of a full ACID table's file that Hive shows: those of committed writes that no delete
 * event names. Only this file's deletes are held, as bitmaps, so events may come in any order.
 */
final class CommittedRows implements SourceRows {
  /** Opens all of a file's rows. */
  interface Opener {
    SourceRows open() throws IOException;
  }

  /** Rows are numbered within one write's bucket. */
  private record Writer(long writeId, long bucket) {}

  private final AcidRows acid;
  private final Set<Long> skipped;
  private final Map<Writer, Roaring64NavigableMap> deleted = new HashMap<>();
  private final SourceRows rows;

  /** Null for a file without events, whose rows are numbered as they come. */
  private final @Nullable RowIds ids;

  private long number;

  /** Leaves the rows of any other table's file as they are. */
  static SourceRows of(WorkerEnvironment environment, SourceFile file, Opener all)
      throws IOException {
    return file.acid() == null
        ? all.open()
        : new CommittedRows(environment, file, file.acid(), all);
  }

  private CommittedRows(WorkerEnvironment environment, SourceFile file, AcidRows acid, Opener all)
      throws IOException {
    this.acid = acid;
    this.skipped = Set.copyOf(acid.skipped());
    Reader reader = OrcFooter.open(environment, file);
    try {
      if (OrcFooter.holdsEvents(reader.getSchema())) {
        ids = new RowIds(reader);
        readDeletes(environment, ids.mayHold(Column.ORIGINAL_WRITE), ids.mayHold(Column.BUCKET));
      } else {
        ids = null;
        reader.close();
        readDeletes(
            environment, writeId -> writeId == acid.writeId(), bucket -> bucket == acid.bucket());
        for (AcidRows.Part earlier : deleted.isEmpty() ? List.<AcidRows.Part>of() : acid.before()) {
          try (Reader tail = open(environment, earlier)) {
            number += tail.getNumberOfRows();
          }
        }
      }
      rows = all.open();
    } catch (IOException | RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  private void readDeletes(
      WorkerEnvironment environment, LongPredicate writeIds, LongPredicate buckets)
      throws IOException {
    for (AcidRows.Part part : acid.deletes()) {
      Set<Long> uncommitted = Set.copyOf(part.skipped());
      try (RowIds events = new RowIds(open(environment, part))) {
        while (events.next()) {
          requireOperation(
              events, RowIds.DELETE, part.location() + " holds events that are no deletes");
          Writer writer = writer(events);
          if (writeIds.test(writer.writeId())
              && buckets.test(writer.bucket())
              && !uncommitted.contains(events.get(Column.CURRENT_WRITE))) {
            deleted
                .computeIfAbsent(writer, first -> new Roaring64NavigableMap())
                .addLong(events.get(Column.ROW));
          }
        }
      }
    }
  }

  private static Reader open(WorkerEnvironment environment, AcidRows.Part part) throws IOException {
    if (environment.storage().stat(part.location()).isEmpty()) {
      throw new FileChangedException(part.location());
    }
    return OrcFooter.open(environment, part.location(), part.size());
  }

  private static Writer writer(RowIds events) {
    return new Writer(events.get(Column.ORIGINAL_WRITE), events.get(Column.BUCKET));
  }

  private static void requireOperation(RowIds events, int operation, String otherwise) {
    if (events.get(Column.OPERATION) != operation) {
      throw new FileProblem(Code.TRANSACTIONAL, otherwise).rejection();
    }
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    InternalRow row = rows.next();
    while (row != null && !counts()) {
      row = rows.next();
    }
    return row;
  }

  private boolean counts() throws IOException {
    if (ids == null) {
      return !skipped.contains(acid.writeId())
          && !isDeleted(new Writer(acid.writeId(), acid.bucket()), number++);
    }
    if (!ids.next()) {
      throw new IOException("it has more rows than events");
    }
    requireOperation(
        ids, RowIds.INSERT, "it holds updates or deletes among its inserts, as Hive 2 wrote them");
    return !skipped.contains(ids.get(Column.CURRENT_WRITE))
        && !isDeleted(writer(ids), ids.get(Column.ROW));
  }

  private boolean isDeleted(Writer writer, long row) {
    Roaring64NavigableMap rowsOfWriter = deleted.get(writer);
    return rowsOfWriter != null && rowsOfWriter.contains(row);
  }

  @Override
  public void close() throws IOException {
    try (ids) {
      rows.close();
    }
  }
}
