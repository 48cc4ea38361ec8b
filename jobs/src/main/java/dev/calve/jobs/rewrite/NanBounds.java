package dev.calve.jobs.rewrite;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;

/**
 * To Iceberg's metrics NaN is greater than nothing, while Spark and Hive sort it above every
 * number. With such metrics {@code x > 100} and {@code max(x)} would miss it.
 */
public final class NanBounds {
  private NanBounds() {}

  /** The columns whose metrics count a NaN. */
  public static Set<Integer> hiding(DataFile file) {
    return file.nanValueCounts() == null
        ? Set.of()
        : file.nanValueCounts().entrySet().stream()
            .filter(count -> count.getValue() > 0)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
  }

  public static DataFile dropped(DataFile file, PartitionSpec spec) {
    Set<Integer> columns = hiding(file);
    if (columns.isEmpty()) {
      return file;
    }
    Map<Integer, Long> nans = new HashMap<>(file.nanValueCounts());
    nans.keySet().removeAll(columns);
    Map<Integer, ByteBuffer> upper =
        new HashMap<>(Objects.requireNonNullElse(file.upperBounds(), Map.of()));
    upper.keySet().removeAll(columns);
    return DataFiles.builder(spec)
        .copy(file)
        .withMetrics(
            new Metrics(
                file.recordCount(),
                file.columnSizes(),
                file.valueCounts(),
                file.nullValueCounts(),
                nans,
                file.lowerBounds(),
                upper))
        .build();
  }
}
