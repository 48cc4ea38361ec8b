package dev.calve.engine.source;

import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.ConcurrentRequests;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds partitions by their folders' names, as {@code MSCK REPAIR} and Spark do. */
public final class PartitionFolders {
  private PartitionFolders() {}

  public static List<Partition> under(Storage storage, Source source, String root) {
    List<Partition> level =
        List.of(new Partition(List.of(), root, source.table().layout(), Map.of()));
    for (HiveType.Field key : source.partitionColumns()) {
      List<Partition> next = new ArrayList<>();
      ConcurrentRequests.map(
              level.iterator(),
              Partition::location,
              parent -> children(storage, parent, key.name()))
          .forEachRemaining(next::addAll);
      level = next;
    }
    return level;
  }

  private static List<Partition> children(Storage storage, Partition parent, String key) {
    List<Partition> children = new ArrayList<>();
    for (StoredFile child : storage.children(parent.location())) {
      String[] pair = child.name().split("=", 2);
      if (child.folder() && pair.length == 2 && Partition.unescape(pair[0]).equalsIgnoreCase(key)) {
        children.add(
            new Partition(
                Stream.concat(parent.values().stream(), Stream.of(Partition.unescape(pair[1])))
                    .toList(),
                child.location(),
                parent.layout(),
                Map.of()));
      }
    }
    return children;
  }
}
