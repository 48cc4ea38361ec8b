package dev.calve.jobs.rewrite;

import dev.calve.jobs.Conversion;
import dev.calve.jobs.Trouble;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.CheckedRows;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.StructType;

/**
 * Writes one Parquet file for one source file, row for row. That keeps a later change to the source
 * file, and the comparison with it, a matter of those two files.
 */
public final class Rewriter {
  private final Conversion conversion;
  private final String folder;

  public Rewriter(Conversion conversion, String folder) {
    this.conversion = conversion;
    this.folder = folder;
  }

  /** Empty if the source has no rows. A source that cannot be read is a {@link Refusal}. */
  public Optional<DataFile> rewrite(
      SourceFile file, Shape shape, StructLike partition, Consumer<Trouble> remarks)
      throws IOException {
    TargetSchema target = conversion.target();
    OutputFile output =
        conversion.storage().io().newOutputFile(folder + "/" + UUID.randomUUID() + ".parquet");
    DataWriter<InternalRow> writer =
        FormatModelRegistry.<InternalRow, StructType>dataWriteBuilder(
                FileFormat.PARQUET,
                InternalRow.class,
                EncryptedFiles.plainAsEncryptedOutput(output))
            .schema(target.schema())
            .engineSchema(SparkSchemaUtil.convert(target.schema()))
            .spec(target.spec())
            .partition(target.spec().isPartitioned() ? partition : null)
            .metricsConfig(MetricsConfig.getDefault())
            .set(
                TableProperties.PARQUET_COMPRESSION,
                TableProperties.PARQUET_COMPRESSION_DEFAULT_SINCE_1_4_0)
            .build();
    InternalRow constants =
        new GenericInternalRow(
            IntStream.range(0, partition.size())
                .mapToObj(
                    i ->
                        SparkUtil.internalToSpark(
                            target.partitionColumns().get(i).type(),
                            partition.get(i, Object.class)))
                .toArray());
    JoinedRow joined = new JoinedRow();
    try (writer;
        CheckedRows rows = CheckedRows.open(conversion, file, shape, remarks)) {
      for (InternalRow row; (row = rows.next()) != null; ) {
        writer.write(joined.apply(row, constants));
      }
    }
    return Optional.of(writer.toDataFile()).filter(written -> written.recordCount() > 0);
  }
}
