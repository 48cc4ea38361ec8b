package dev.calve.extension.table;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.colstats.ColumnStatistics;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Mends the estimates by which Spark plans. It sized a Hive table by its files, while Iceberg
 * reports rows times their width in memory, which can be fifty times as much. And Iceberg's counts
 * of distinct numbers come without bounds, so Spark takes every such filter to match nothing.
 */
record Estimates(Table table, StructType schema) {
  /** A table of more files is not worth planning a second time. */
  private static final long MOST_FILES = 1000;

  /** What Spark adds to the width of each row when it estimates a projection. */
  private static final int ROW_OVERHEAD = 8;

  private record Mended(
      OptionalLong sizeInBytes,
      OptionalLong numRows,
      Map<NamedReference, ColumnStatistics> columnStats)
      implements Statistics {}

  private record Bounded(OptionalLong distinctCount, Optional<Object> min, Optional<Object> max)
      implements ColumnStatistics {}

  ScanBuilder around(ScanBuilder builder) {
    return Amended.of(ScanBuilder.class, builder, "build", scan -> mended((Scan) scan));
  }

  /** Iceberg's own scan, unless there is something to mend: accelerators know it by its class. */
  private Scan mended(Scan scan) {
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot == null || !(scan instanceof SupportsReportStatistics reporting)) {
      return scan;
    }
    boolean few =
        PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_DATA_FILES_PROP, 0)
            <= MOST_FILES;
    if (!few && !SQLConf.get().cboEnabled()) {
      return scan;
    }
    Statistics icebergs = reporting.estimateStatistics();
    long threshold = SQLConf.get().autoBroadcastJoinThreshold();
    boolean tooLarge = few && threshold >= 0 && icebergs.sizeInBytes().orElse(0) > threshold;
    boolean counted = !icebergs.columnStats().isEmpty();
    if (!tooLarge && !counted) {
      return scan;
    }
    List<DataFile> files = few ? files(counted) : List.of();
    double onDisk = onDisk(files, scan, icebergs);
    boolean broadcast = tooLarge && onDisk <= threshold;
    if (!broadcast && !counted) {
      return scan;
    }
    Mended mended =
        new Mended(
            broadcast ? OptionalLong.of((long) Math.ceil(onDisk)) : icebergs.sizeInBytes(),
            icebergs.numRows(),
            bounded(icebergs.columnStats(), files));
    return Amended.of(Scan.class, scan, "estimateStatistics", estimate -> mended);
  }

  private List<DataFile> files(boolean withBounds) {
    TableScan scan = withBounds ? table.newScan().includeColumnStats() : table.newScan();
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  /** The share of the files' bytes that a scan's rows and columns take. */
  private double onDisk(List<DataFile> files, Scan scan, Statistics icebergs) {
    long rows = files.stream().mapToLong(DataFile::recordCount).sum();
    if (rows == 0 || icebergs.numRows().isEmpty()) {
      return Double.POSITIVE_INFINITY;
    }
    double bytes = (double) files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    return bytes
        * ((double) icebergs.numRows().getAsLong() / rows)
        * ((double) (ROW_OVERHEAD + scan.readSchema().defaultSize())
            / (ROW_OVERHEAD + schema.defaultSize()));
  }

  /** Strings need no bounds. Any other column keeps its count only where the files give them. */
  private Map<NamedReference, ColumnStatistics> bounded(
      Map<NamedReference, ColumnStatistics> counts, List<DataFile> files) {
    Map<NamedReference, ColumnStatistics> kept = new HashMap<>();
    counts.forEach(
        (name, count) -> {
          Types.NestedField column = table.schema().findField(String.join(".", name.fieldNames()));
          switch (column == null ? Type.TypeID.UNKNOWN : column.type().typeId()) {
            case STRING -> kept.put(name, count);
            case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, DATE -> {
              List<Object> lower = bounds(files, DataFile::lowerBounds, requireNonNull(column));
              List<Object> upper = bounds(files, DataFile::upperBounds, column);
              Comparator<Object> order =
                  Comparator.comparingDouble(n -> ((Number) n).doubleValue());
              if (!files.isEmpty() && lower.size() + upper.size() == 2 * files.size()) {
                kept.put(
                    name,
                    new Bounded(
                        count.distinctCount(),
                        lower.stream().min(order),
                        upper.stream().max(order)));
              }
            }
            default -> {}
          }
        });
    return kept;
  }

  private static List<Object> bounds(
      List<DataFile> files,
      Function<DataFile, @Nullable Map<Integer, ByteBuffer>> side,
      Types.NestedField column) {
    return files.stream()
        .flatMap(file -> Stream.ofNullable(side.apply(file)))
        .flatMap(bounds -> Stream.ofNullable(bounds.get(column.fieldId())))
        .map(bound -> Conversions.<Object>fromByteBuffer(column.type(), bound))
        .toList();
  }
}
