package dev.calve.jobs.convert;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** Ways to write a wrong manifest entry for one file. */
enum Damage {
  LEFT_OUT,
  TWICE,
  WRONG_PARTITION,
  WRONG_ROW_COUNT,
  WRONG_SIZE,
  LOWER_BOUND_TOO_HIGH,
  UPPER_BOUND_TOO_HIGH,
  NULLS_DENIED,
  STRANGER_ADDED;

  /** Applies to the file of partition {@code p = victim}. */
  Safeguards on(int victim) {
    Damage damage = this;
    return new Safeguards() {
      @Override
      public List<DataFile> entries(DataFile file, PartitionSpec spec) {
        return file.partition().get(0, Integer.class) == victim
            ? damage.apply(file, spec, victim)
            : List.of(file);
      }
    };
  }

  private List<DataFile> apply(DataFile file, PartitionSpec spec, int victim) {
    DataFiles.Builder copy =
        DataFiles.builder(spec)
            .withPath(file.location())
            .withFormat(file.format())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withPartitionValues(
                List.of(Integer.toString(this == WRONG_PARTITION ? victim + 1 : victim)))
            .withRecordCount(file.recordCount());
    Map<Integer, ByteBuffer> large =
        Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), 1_000_000L));
    return switch (this) {
      case LEFT_OUT -> List.of();
      case TWICE -> List.of(file, file);
      case WRONG_PARTITION -> List.of(copy.build());
      case WRONG_ROW_COUNT -> List.of(copy.withRecordCount(file.recordCount() + 1).build());
      case WRONG_SIZE -> List.of(copy.withFileSizeInBytes(file.fileSizeInBytes() - 1).build());
      case LOWER_BOUND_TOO_HIGH ->
          List.of(
              copy.withMetrics(new Metrics(file.recordCount(), null, null, null, null, large, null))
                  .build());
      case UPPER_BOUND_TOO_HIGH ->
          List.of(
              copy.withMetrics(new Metrics(file.recordCount(), null, null, null, null, null, large))
                  .build());
      case NULLS_DENIED ->
          List.of(
              copy.withMetrics(new Metrics(file.recordCount(), null, null, Map.of(2, 0L), null))
                  .build());
      case STRANGER_ADDED -> List.of(file, copy.withPath(file.location() + ".copy").build());
    };
  }
}
