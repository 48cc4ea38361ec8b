package dev.calve.jobs.verify;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest says of a file.
 *
 * @param whole the entry with its statistics, for a file whose content is compared
 */
record Listed(
    String location,
    List<@Nullable Object> partition,
    long rows,
    long bytes,
    @Nullable DataFile whole)
    implements Serializable {
  static Listed of(DataFile file, boolean compared) {
    return new Listed(
        file.location(),
        values(file.partition()),
        file.recordCount(),
        file.fileSizeInBytes(),
        compared ? file : null);
  }

  /** A partition's values, in classes that compare by value. */
  static List<@Nullable Object> values(StructLike partition) {
    List<@Nullable Object> values = new ArrayList<>(partition.size());
    for (int i = 0; i < partition.size(); i++) {
      Object value = partition.get(i, Object.class);
      values.add(
          value instanceof ByteBuffer bytes
              ? HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
              : value instanceof CharSequence text ? text.toString() : value);
    }
    return values;
  }
}
