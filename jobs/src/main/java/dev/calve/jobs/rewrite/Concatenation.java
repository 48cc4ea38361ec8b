package dev.calve.jobs.rewrite;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.rewrite.FileRewriter.Copy;
import dev.calve.jobs.rewrite.FileRewriter.Read;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.ParquetInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.jspecify.annotations.Nullable;

/** Joins the copies of a source file's ranges into one Parquet file, without decoding a row. */
public record Concatenation(ConversionContext conversion, String folder) {
  public Copy join(List<Copy> pieces) throws IOException {
    BitSet valued = new BitSet();
    Map<Code, FileProblem> remarks = new EnumMap<>(Code.class);
    for (Copy piece : pieces) {
      valued.or(piece.valued());
      piece.read().forEach(read -> read.remarks().forEach(remarks::putIfAbsent));
    }
    List<DataFile> files =
        pieces.stream().flatMap(piece -> Stream.ofNullable(piece.file())).toList();
    DataFile file = files.isEmpty() ? null : concatenate(files);
    return new Copy(
        file, List.of(new Read(file == null ? 0 : file.recordCount(), remarks)), valued);
  }

  private DataFile concatenate(List<DataFile> files) throws IOException {
    FileIO io = conversion.storage().io();
    String location = folder + "/" + UUID.randomUUID() + ".parquet";
    FileMetaData first;
    try (ParquetFileReader reader = open(files.get(0))) {
      first = reader.getFileMetaData();
    }
    ParquetFileWriter writer =
        new ParquetFileWriter(
            new ParquetOutput(io.newOutputFile(location)),
            first.getSchema(),
            ParquetFileWriter.Mode.CREATE,
            ParquetWriter.DEFAULT_BLOCK_SIZE,
            0,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            true);
    writer.start();
    for (DataFile file : files) {
      try (ParquetFileReader reader = open(file)) {
        reader.appendTo(writer);
      }
    }
    writer.end(first.getKeyValueMetaData());
    return DataFiles.builder(conversion.target().spec())
        .copy(files.get(0))
        .withInputFile(io.newInputFile(location))
        .withMetrics(metrics(files))
        .withSplitOffsets(
            writer.getFooter().getBlocks().stream().map(BlockMetaData::getStartingPos).toList())
        .build();
  }

  private ParquetFileReader open(DataFile file) throws IOException {
    return ParquetFileReader.open(
        new ParquetInput(
            conversion.storage().io().newInputFile(file.location(), file.fileSizeInBytes())));
  }

  private Metrics metrics(List<DataFile> files) {
    return new Metrics(
        files.stream().mapToLong(DataFile::recordCount).sum(),
        sums(files, DataFile::columnSizes),
        sums(files, DataFile::valueCounts),
        sums(files, DataFile::nullValueCounts),
        sums(files, DataFile::nanValueCounts),
        bounds(files, DataFile::lowerBounds, Collections::min),
        bounds(files, DataFile::upperBounds, Collections::max));
  }

  private static Map<Integer, Long> sums(
      List<DataFile> files, Function<DataFile, @Nullable Map<Integer, Long>> metric) {
    return combined(
        files, metric, (column, counts) -> counts.stream().mapToLong(Long::longValue).sum());
  }

  private Map<Integer, ByteBuffer> bounds(
      List<DataFile> files,
      Function<DataFile, @Nullable Map<Integer, ByteBuffer>> metric,
      BiFunction<List<ByteBuffer>, Comparator<ByteBuffer>, ByteBuffer> extreme) {
    return combined(
        files,
        metric,
        (column, bounds) -> {
          Type.PrimitiveType type = conversion.target().schema().findType(column).asPrimitiveType();
          return extreme.apply(
              bounds,
              Comparator.<ByteBuffer, Object>comparing(
                  bound -> Conversions.fromByteBuffer(type, bound), Comparators.forType(type)));
        });
  }

  /** A column keeps a metric only if every piece has it. */
  private static <T> Map<Integer, T> combined(
      List<DataFile> files,
      Function<DataFile, @Nullable Map<Integer, T>> metric,
      BiFunction<Integer, List<T>, T> combine) {
    Map<Integer, List<T>> values = new HashMap<>();
    files.stream()
        .flatMap(file -> Stream.ofNullable(metric.apply(file)))
        .forEach(
            ofFile ->
                ofFile.forEach(
                    (column, value) ->
                        values.computeIfAbsent(column, first -> new ArrayList<>()).add(value)));
    Map<Integer, T> combined = new HashMap<>();
    values.forEach(
        (column, all) -> {
          if (all.size() == files.size()) {
            combined.put(column, combine.apply(column, all));
          }
        });
    return combined;
  }
}
