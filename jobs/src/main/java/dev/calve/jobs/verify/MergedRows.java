package dev.calve.jobs.verify;

import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.EngineRows;
import dev.calve.jobs.source.SourceRows;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The rows of the source files that share a data file, one file after the other. */
final class MergedRows implements SourceRows {
  private final ConversionContext conversion;
  private final Iterator<SourceFile> files;
  private final Shape shape;
  private EngineRows rows;
  private long opened = 1;

  MergedRows(ConversionContext conversion, List<SourceFile> files, Shape shape) {
    this.conversion = conversion;
    this.files = files.iterator();
    this.shape = shape;
    this.rows = EngineRows.open(conversion, this.files.next(), shape);
  }

  long opened() {
    return opened;
  }

  String reader() {
    return rows.reader();
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    InternalRow row = rows.next();
    while (row == null && files.hasNext()) {
      rows.close();
      rows = EngineRows.open(conversion, files.next(), shape);
      opened++;
      row = rows.next();
    }
    return row;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
