package dev.calve.jobs.rewrite;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.CheckedRows;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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
public final class FileRewriter {
  private final ConversionContext conversion;
  private final String folder;

  public FileRewriter(ConversionContext conversion, String folder) {
    this.conversion = conversion;
    this.folder = folder;
  }

  /**
   * A rewritten file.
   *
   * @param file empty if the source has no rows
   * @param valued the ids of the columns that hold anything but null
   */
  public record Copy(Optional<DataFile> file, BitSet valued) {}

  /** A source that cannot be read is a {@link FileRejectedException}. */
  public Copy rewrite(
      SourceFile file, Shape shape, StructLike partition, Consumer<FileProblem> remarks)
      throws IOException {
    ValueTally tally = new ValueTally(conversion.target().row());
    DataFile copy = write(file, shape, partition, remarks, tally, Set.of());
    if (!tally.notUtf8().isEmpty()) {
      // Iceberg decodes a footer's bounds as UTF-8, and would then skip rows that match a filter.
      conversion.storage().delete(copy.location());
      copy = write(file, shape, partition, remarks, tally, Set.copyOf(tally.notUtf8()));
    }
    if (!tally.garbled().isEmpty()) {
      remarks.accept(
          new FileProblem(Code.GARBLED_TEXT, "column " + String.join(", ", tally.garbled())));
    }
    return new Copy(
        Optional.of(copy)
            .filter(written -> written.recordCount() > 0)
            .map(written -> NanBounds.dropped(written, conversion.target().spec())),
        tally.valued());
  }

  private DataFile write(
      SourceFile file,
      Shape shape,
      StructLike partition,
      Consumer<FileProblem> remarks,
      ValueTally tally,
      Set<String> withoutStatistics)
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
            .setAll(
                withoutStatistics.stream()
                    .collect(
                        Collectors.toMap(
                            column -> TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX + column,
                            column -> "false")))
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
        tally.add(row);
        writer.write(joined.apply(row, constants));
      }
    }
    return writer.toDataFile();
  }
}
