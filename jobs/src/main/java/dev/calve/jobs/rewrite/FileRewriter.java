package dev.calve.jobs.rewrite;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.CheckedRows;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.FileRange;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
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
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file that holds, row for row, some ranges of source files in their order. */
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
   * @param file null if the sources have no rows
   * @param read what each range held
   * @param valued the ids of the columns that hold anything but null
   */
  public record Copy(@Nullable DataFile file, List<Read> read, BitSet valued)
      implements Serializable {}

  /** How many rows were read, and the first remark of each kind on them. */
  public record Read(long rows, Map<Code, FileProblem> remarks) implements Serializable {}

  /** A source that cannot be read is a {@link FileRejectedException}. */
  public Copy rewrite(List<FileRange> ranges, Shape shape, StructLike partition)
      throws IOException {
    Set<String> notUtf8 = new TreeSet<>();
    Copy copy = write(ranges, shape, partition, notUtf8);
    if (!notUtf8.isEmpty()) {
      // Iceberg decodes a footer's bounds as UTF-8, and would then skip rows that match a filter.
      conversion.storage().delete(requireNonNull(copy.file()).location());
      copy = write(ranges, shape, partition, notUtf8);
    }
    return copy;
  }

  /** Keeps no statistics of the columns in {@code notUtf8}, and adds those that it finds. */
  private Copy write(List<FileRange> ranges, Shape shape, StructLike partition, Set<String> notUtf8)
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
                notUtf8.stream()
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
    List<Read> read = new ArrayList<>();
    BitSet valued = new BitSet();
    try (writer) {
      for (FileRange range : ranges) {
        ValueTally tally = new ValueTally(target.row());
        Map<Code, FileProblem> remarks = new EnumMap<>(Code.class);
        long count = 0;
        try (CheckedRows rows =
            CheckedRows.open(
                conversion, range, shape, remark -> remarks.putIfAbsent(remark.code(), remark))) {
          for (InternalRow row; (row = rows.next()) != null; count++) {
            tally.add(row);
            writer.write(joined.apply(row, constants));
          }
        }
        if (!tally.garbled().isEmpty()) {
          remarks.putIfAbsent(
              Code.GARBLED_TEXT,
              new FileProblem(Code.GARBLED_TEXT, "column " + String.join(", ", tally.garbled())));
        }
        notUtf8.addAll(tally.notUtf8());
        valued.or(tally.valued());
        read.add(new Read(count, remarks));
      }
    }
    DataFile file = writer.toDataFile();
    return new Copy(
        file.recordCount() == 0 ? null : NanBounds.dropped(file, target.spec()), read, valued);
  }
}
