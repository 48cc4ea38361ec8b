package dev.calve.jobs.restore;

import dev.calve.core.job.Mirror;
import dev.calve.core.table.Locations;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/**
 * The Hive partitions whose own files no longer hold their rows.
 *
 * @param keys their values, each in its one canonical spelling
 * @param spellings their values as the catalog has them
 */
record ChangedPartitions(Set<List<String>> keys, Set<List<String>> spellings) {

  /**
   * Compares the table's files with the inventory's.
   *
   * @param ofOtherSpecs the partitions that have rows in files of another partition spec, which
   *     only reading tells
   */
  static ChangedPartitions of(
      Conversion conversion,
      Mirror mirror,
      Table table,
      int hiveSpec,
      Supplier<List<List<String>>> ofOtherSpecs)
      throws IOException {
    PartitionValues values = conversion.partitionValues();
    Map<List<String>, List<String>> canonical = new HashMap<>();
    Map<String, List<String>> unseen = new HashMap<>();
    Set<List<String>> changed = new HashSet<>();
    for (String page : mirror.inventory()) {
      for (InventoryEntry entry : InventoryPages.read(conversion.storage(), page)) {
        List<String> key =
            canonical.computeIfAbsent(
                entry.file().partition(), spelled -> values.texts(values.tuple(spelled)));
        if (Locations.within(entry.file().location(), table.location())) {
          changed.add(key);
        } else if (entry.target() != null) {
          unseen.put(entry.target(), key);
        }
      }
    }
    boolean otherSpecs = false;
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        if (task.file().specId() != hiveSpec) {
          otherSpecs = true;
        } else if (!task.deletes().isEmpty() || unseen.remove(task.file().location()) == null) {
          changed.add(values.texts(task.file().partition()));
        }
      }
    }
    changed.addAll(unseen.values());
    if (otherSpecs) {
      changed.addAll(ofOtherSpecs.get());
    }
    Set<List<String>> spellings = new HashSet<>(changed);
    canonical.entrySet().stream()
        .filter(partition -> changed.contains(partition.getValue()))
        .forEach(partition -> spellings.add(partition.getKey()));
    return new ChangedPartitions(changed, spellings);
  }
}
