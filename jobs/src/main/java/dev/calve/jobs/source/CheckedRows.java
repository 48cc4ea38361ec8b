package dev.calve.jobs.source;

import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.shape.Shape;
import dev.calve.storage.Storage;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * All of a source file's columns, with every failure to read them turned into a {@link Refusal}.
 */
public final class CheckedRows implements SourceRows {
  private final SourceRows rows;
  private final SourceFile file;
  private final Storage storage;

  private CheckedRows(SourceRows rows, SourceFile file, Storage storage) {
    this.rows = rows;
    this.file = file;
    this.storage = storage;
  }

  public static CheckedRows open(
      ConversionContext conversion, SourceFile file, Shape shape, Consumer<FileProblem> remarks) {
    return open(conversion, FileRange.whole(file), shape, remarks);
  }

  public static CheckedRows open(
      ConversionContext conversion, FileRange range, Shape shape, Consumer<FileProblem> remarks) {
    SourceFile file = range.file();
    try {
      return new CheckedRows(
          SourceRows.open(conversion, range, shape, conversion.target().row(), remarks),
          file,
          conversion.storage());
    } catch (Exception | LinkageError e) {
      throw FileProblem.reading(file, conversion.storage(), e).rejection();
    }
  }

  @Override
  public @Nullable InternalRow next() {
    try {
      return rows.next();
    } catch (Exception | LinkageError e) {
      // Scala code throws checked exceptions undeclared, and a missing codec is a LinkageError.
      throw FileProblem.reading(file, storage, e).rejection();
    }
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
