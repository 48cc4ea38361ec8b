package dev.calve.catalog.commit;

import dev.calve.core.table.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One table's registered partitions. No method touches a file. */
public interface PartitionRows {
  void list(Consumer<List<Partition>> pages);

  void add(List<Partition> partitions);

  void change(List<Partition> partitions);

  void drop(List<List<String>> values);

  /** Writes only what differs, so that it can be repeated, and says whether any row is left. */
  default boolean replace(Iterable<List<Partition>> wanted) {
    Map<List<String>, String> registered = new HashMap<>();
    list(page -> page.forEach(row -> registered.put(row.values(), Versions.of(row))));
    boolean any = false;
    for (List<Partition> page : wanted) {
      List<Partition> added = new ArrayList<>();
      List<Partition> changed = new ArrayList<>();
      for (Partition partition : page) {
        any = true;
        String version = registered.remove(partition.values());
        if (version == null) {
          added.add(partition);
        } else if (!version.equals(Versions.of(partition))) {
          changed.add(partition);
        }
      }
      add(added);
      change(changed);
    }
    drop(List.copyOf(registered.keySet()));
    return any;
  }

  static <T> List<List<T>> batches(List<T> items, int size) {
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < items.size(); from += size) {
      batches.add(items.subList(from, Math.min(items.size(), from + size)));
    }
    return batches;
  }
}
