package dev.calve.storage.source;

import dev.calve.core.table.Layout;
import dev.calve.storage.Storage;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A data file of one partition.
 *
 * @param folder the partition's location
 * @param partition its values, as the catalog spells them
 */
public record SourceFile(
    String location,
    long size,
    long modifiedMillis,
    String folder,
    List<String> partition,
    Layout layout)
    implements Serializable {

  /** Differs once the file is replaced, belongs to another partition, or is read another way. */
  public UUID identity() {
    List<String> parts = new ArrayList<>(partition);
    parts.addAll(
        List.of(
            location,
            Long.toString(size),
            Long.toString(modifiedMillis),
            layout.inputFormat(),
            layout.serde(),
            new TreeMap<>(layout.serdeProperties()).toString()));
    return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(StandardCharsets.UTF_8));
  }

  /** Whether the file is still what the listing saw. */
  public boolean unchanged(Storage storage) {
    return storage.stat(location).filter(now -> now.is(size, modifiedMillis)).isPresent();
  }
}
