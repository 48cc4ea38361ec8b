package dev.calve.jobs.source;

import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Shape;
import dev.calve.storage.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A source file's rows, in file order, as Spark's internal values of the result's types. */
public interface SourceRows extends Closeable {
  /** The next row, or null at the end. It is valid until the next call. */
  @Nullable InternalRow next() throws IOException;

  /** Reads rows only for what reading them shows. */
  default void skip(long rows) throws IOException {
    long left = rows;
    while (left > 0 && next() != null) {
      left--;
    }
  }

  /**
   * Opens a file with the reader that its table calls for.
   *
   * @param columns the table's row, or some of its columns
   * @param remarks hears of the values that the file does not hold as they read
   */
  static SourceRows open(
      ConversionContext conversion,
      FileRange range,
      Shape shape,
      Target columns,
      Consumer<FileProblem> remarks)
      throws IOException {
    SourceFile file = range.file();
    if (conversion.sparkReader() != null) {
      return new SparkRows(
          conversion.sparkReader().open(range), conversion, shape, columns, remarks);
    }
    if (conversion.defaulted(shape).isPresent()) {
      SourceRows scan =
          shape.format() == SourceFormat.PARQUET
              ? SparkScan.parquet(conversion, file, shape)
              : SparkScan.orc(conversion, file);
      return new SparkRows(scan, conversion, shape, columns, remarks);
    }
    Coercion coercion = new Coercion(conversion, shape.clock(), remarks);
    return switch (shape.format()) {
      case PARQUET -> EngineRows.parquet(conversion, file, shape, columns, remarks);
      case ORC ->
          CommittedRows.of(
              conversion.environment(),
              file,
              () ->
                  new OrcRows(
                      conversion.environment(),
                      file,
                      shape,
                      conversion.target().row(),
                      columns,
                      coercion));
      case AVRO, SERDE, SPARK -> new SerDeRows(conversion, range, columns, coercion);
    };
  }
}
