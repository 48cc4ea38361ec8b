package dev.calve.jobs.inspect;

import static java.util.Objects.requireNonNull;

import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.shape.Shape;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * A file with what its inspection found.
 *
 * @param shape null for a file that cannot be read
 * @param metrics null for a file that has a problem
 * @param remarks what its readers should know, though it stops nothing
 */
public record Inspected(
    SourceFile file,
    @Nullable Shape shape,
    String shapeId,
    long rows,
    @Nullable PackedMetrics metrics,
    List<Long> splitOffsets,
    @Nullable FileProblem problem,
    List<FileProblem> remarks)
    implements Serializable {

  public static Inspected unreadable(SourceFile file, FileProblem problem) {
    return new Inspected(file, null, "", 0, null, List.of(), problem, List.of());
  }

  /** The file as Iceberg's manifests reference it. */
  public DataFile dataFile(PartitionSpec spec, StructLike partition) {
    DataFiles.Builder builder =
        DataFiles.builder(spec)
            .withPath(file.location())
            .withFormat(FileFormat.valueOf(requireNonNull(shape).format().name()))
            .withFileSizeInBytes(file.size())
            .withMetrics(requireNonNull(metrics).unpack())
            .withSplitOffsets(splitOffsets.isEmpty() ? null : splitOffsets);
    return (spec.isPartitioned() ? builder.withPartition(partition) : builder).build();
  }

  /** Of two files, the one that says more about their shape for less reading. */
  public static Inspected betterSample(Inspected one, Inspected other) {
    Comparator<Inspected> order =
        Comparator.comparingLong(Inspected::emptyColumns)
            .thenComparingLong(sample -> sample.file.size())
            .thenComparing(sample -> sample.file.location());
    return order.compare(one, other) <= 0 ? one : other;
  }

  private long emptyColumns() {
    return metrics == null ? 0 : metrics.emptyColumns();
  }
}
