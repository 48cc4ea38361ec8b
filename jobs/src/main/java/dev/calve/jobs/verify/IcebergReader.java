package dev.calve.jobs.verify;

import dev.calve.jobs.runtime.WorkerEnvironment;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Opens a data file with Iceberg's Spark readers, set up as a scan of the table sets them up. */
public record IcebergReader(
    WorkerEnvironment environment, Schema schema, PartitionSpec spec, NameMapping mapping)
    implements Serializable {

  CloseableIterable<InternalRow> rows(DataFile file, Schema projection, Expression filter) {
    return builder(file, InternalRow.class, projection).filter(filter).build();
  }

  /**
   * What Spark uses for Parquet when a query names no nested column. It has decoders of its own.
   */
  CloseableIterable<InternalRow> vectorized(DataFile file, Schema projection) {
    CloseableIterable<ColumnarBatch> batches =
        builder(file, ColumnarBatch.class, projection)
            .filter(Expressions.alwaysTrue())
            .recordsPerBatch(TableProperties.PARQUET_BATCH_SIZE_DEFAULT)
            .build();
    Iterable<CloseableIterable<InternalRow>> rows =
        CloseableIterable.transform(
            batches,
            batch -> CloseableIterable.withNoopClose((Iterable<InternalRow>) batch::rowIterator));
    return CloseableIterable.combine(CloseableIterable.concat(rows), batches);
  }

  private <T> ReadBuilder<T, ?> builder(DataFile file, Class<T> model, Schema projection) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      int column = spec.fields().get(i).sourceId();
      constants.put(
          column,
          SparkUtil.internalToSpark(
              schema.findType(column), file.partition().get(i, Object.class)));
    }
    ReadBuilder<T, ?> builder =
        FormatModelRegistry.readBuilder(
            file.format(),
            model,
            environment.storage().io().newInputFile(file.location(), file.fileSizeInBytes()));
    return builder
        .project(projection)
        .idToConstant(constants)
        .split(0, file.fileSizeInBytes())
        .caseSensitive(true)
        .reuseContainers()
        .withNameMapping(mapping);
  }
}
