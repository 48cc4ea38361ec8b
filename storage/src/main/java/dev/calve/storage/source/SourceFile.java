package dev.calve.storage.source;

import dev.calve.core.Json;
import dev.calve.core.table.Layout;
import dev.calve.storage.Storage;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A data file of one partition.
 *
 * @param folder the partition's location
 * @param partition its values, as the catalog spells them
 * @param repeat how often the partition's symlink manifests have listed it before
 * @param acid which of its rows count, in a full ACID table
 */
public record SourceFile(
    String location,
    long size,
    long modifiedMillis,
    String folder,
    List<String> partition,
    Layout layout,
    int repeat,
    @Nullable AcidRows acid)
    implements Serializable {

  public SourceFile(
      String location,
      long size,
      long modifiedMillis,
      String folder,
      List<String> partition,
      Layout layout) {
    this(location, size, modifiedMillis, folder, partition, layout, 0, null);
  }

  /** Whether it lies in its partition's folder, as a symlink's target need not. */
  public boolean inFolder() {
    return location.startsWith(folder);
  }

  public SourceFile modifiedAt(long millis) {
    return new SourceFile(location, size, millis, folder, partition, layout, repeat, acid);
  }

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
    if (repeat > 0 || acid != null) {
      parts.add(repeat + " " + Json.text(Objects.requireNonNullElse(acid, "")));
    }
    return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(StandardCharsets.UTF_8));
  }

  /** Whether the file is still what the listing saw. */
  public boolean unchanged(Storage storage) {
    return storage.stat(location).filter(now -> now.is(size, modifiedMillis)).isPresent();
  }
}
