package dev.calve.jobs.inspect;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.Metrics;

/** A file's statistics in one array. As maps they would be hundreds of objects for each file. */
public final class PackedMetrics implements Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;
  private final long emptyColumns;

  PackedMetrics(Metrics metrics) {
    List<Map<Integer, Long>> counts =
        List.of(metrics.columnSizes(), metrics.valueCounts(), metrics.nullValueCounts());
    List<Map<Integer, ByteBuffer>> bounds = List.of(metrics.lowerBounds(), metrics.upperBounds());
    int size = Long.BYTES;
    for (Map<Integer, Long> map : counts) {
      size += Integer.BYTES + map.size() * (Integer.BYTES + Long.BYTES);
    }
    for (Map<Integer, ByteBuffer> map : bounds) {
      size += Integer.BYTES;
      for (ByteBuffer bound : map.values()) {
        size += 2 * Integer.BYTES + bound.remaining();
      }
    }
    bytes = new byte[size];
    ByteBuffer out = ByteBuffer.wrap(bytes).putLong(metrics.recordCount());
    for (Map<Integer, Long> map : counts) {
      out.putInt(map.size());
      map.forEach((column, count) -> out.putInt(column).putLong(count));
    }
    for (Map<Integer, ByteBuffer> map : bounds) {
      out.putInt(map.size());
      map.forEach(
          (column, bound) -> out.putInt(column).putInt(bound.remaining()).put(bound.duplicate()));
    }
    emptyColumns = Collections.frequency(metrics.nullValueCounts().values(), metrics.recordCount());
  }

  /** The number of columns that hold only nulls. */
  long emptyColumns() {
    return emptyColumns;
  }

  Metrics unpack() {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    Supplier<Long> count = in::getLong;
    Supplier<ByteBuffer> bound =
        () -> {
          byte[] value = new byte[in.getInt()];
          in.get(value);
          return ByteBuffer.wrap(value);
        };
    return new Metrics(
        in.getLong(),
        map(in, count),
        map(in, count),
        map(in, count),
        null,
        map(in, bound),
        map(in, bound));
  }

  private static <V> Map<Integer, V> map(ByteBuffer in, Supplier<V> value) {
    int size = in.getInt();
    Map<Integer, V> map = new HashMap<>(size * 2);
    for (int i = 0; i < size; i++) {
      map.put(in.getInt(), value.get());
    }
    return map;
  }
}
