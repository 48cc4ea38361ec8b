package dev.calve.extension.table;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a record's {@code build.json} that the extension needs, under their stored names.
 */
public record Build(String id, Capture capture, Options options, Staged mirror, Plan plan) {
  /** The Hive definition, and the pages of its partitions. */
  public record Capture(Entry entry, List<String> partitions) {}

  /** A catalog entry. */
  public record Entry(HiveDefinition table) {}

  /** How the conversion took timestamps. */
  public record Options(@Nullable String sourceZone) {}

  /** The pages that list the source files. */
  public record Staged(List<String> inventory) {}

  /** The data columns, then the partition keys. */
  public record Plan(List<HiveColumn> columns) {}

  /** A column as Hive's readers saw it. */
  public record HiveColumn(String name, String hiveType) {}

  /** A partition as the catalog had it, or a folder that a sync found. */
  public record Partition(List<String> values, String location, Map<String, String> properties) {}

  /**
   * A source file.
   *
   * @param target the data file that was made to stand for it: itself, a copy, or none
   */
  public record SourceFile(
      String location,
      long size,
      long modifiedMillis,
      List<String> partition,
      @Nullable String target) {}

  private record PartitionPage(List<Partition> partitions) {}

  private record InventoryPage(List<SourceFile> files) {}

  static Build read(FileIO io, String records, String id) {
    return Documents.read(io, "%s/attempts/%s/build.json".formatted(records, id), Build.class);
  }

  public Stream<Partition> partitions(FileIO io) {
    return capture.partitions().stream()
        .flatMap(page -> Documents.read(io, page, PartitionPage.class).partitions().stream());
  }

  public Stream<SourceFile> sourceFiles(FileIO io) {
    return mirror.inventory().stream()
        .flatMap(page -> Documents.read(io, page, InventoryPage.class).files().stream());
  }
}
