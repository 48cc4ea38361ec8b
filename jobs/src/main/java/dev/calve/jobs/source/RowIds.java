package dev.calve.jobs.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.LongPredicate;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;

/** Reads the columns of a Hive ACID file that say what each event does, and to which row. */
final class RowIds implements Closeable {
  static final int INSERT = 0;
  static final int DELETE = 2;

  /** The columns, in the order in which every such file has them. */
  enum Column {
    OPERATION(0),
    ORIGINAL_WRITE(1),
    BUCKET(2),
    ROW(3),
    CURRENT_WRITE(4);

    private final int position;

    Column(int position) {
      this.position = position;
    }
  }

  private final Reader file;
  private final RecordReader events;
  private final VectorizedRowBatch batch;
  private int position = -1;

  /** Takes over the reader. */
  RowIds(Reader file) throws IOException {
    this.file = file;
    boolean[] include = new boolean[file.getSchema().getMaximumId() + 1];
    Arrays.fill(include, 0, Column.values().length + 1, true);
    events = file.rows(file.options().include(include));
    batch = file.getSchema().createRowBatch();
  }

  boolean next() throws IOException {
    if (++position < batch.size) {
      return true;
    }
    position = 0;
    return events.nextBatch(batch);
  }

  long get(Column column) {
    LongColumnVector vector = (LongColumnVector) batch.cols[column.position];
    return vector.vector[vector.isRepeating ? 0 : position];
  }

  /** Whether the file's statistics allow a value in a column. */
  LongPredicate mayHold(Column column) {
    ColumnStatistics[] all = file.getStatistics();
    if (all.length > column.position + 1
        && all[column.position + 1] instanceof IntegerColumnStatistics numbers
        && numbers.getNumberOfValues() == file.getNumberOfRows()
        && numbers.getMinimum() <= numbers.getMaximum()) {
      return value -> numbers.getMinimum() <= value && value <= numbers.getMaximum();
    }
    return value -> true;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      events.close();
    }
  }
}
