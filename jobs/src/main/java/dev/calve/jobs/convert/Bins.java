package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.jobs.inspect.Inspected;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts the files that are to share a data file together: a partition's many small text files. When
 * one of them goes, the others are copied anew, with each other and with no other file.
 *
 * @param merges whether new files may be merged
 * @param bytes the most source bytes in a bin
 * @param withdrawn the data files that have lost a source file
 */
record Bins(boolean merges, long bytes, Set<String> withdrawn) implements Serializable {
  /** As in Iceberg's own compaction, fewer files are not worth merging. */
  private static final int LEAST_FILES = 5;

  private record Alike(List<String> partition, String folder, String shape) {}

  /** Every change that is not a removal, alone or in a bin. */
  Iterator<List<Change>> pack(Iterator<Change> changes) {
    List<List<Change>> bins = new ArrayList<>();
    Map<String, List<Change>> survivors = new LinkedHashMap<>();
    Map<Alike, List<Change.Added>> small = new LinkedHashMap<>();
    while (changes.hasNext()) {
      Change change = changes.next();
      if (change instanceof Change.Kept kept && copiesAgain(kept.entry())) {
        survivors
            .computeIfAbsent(requireNonNull(kept.entry().target()), first -> new ArrayList<>())
            .add(change);
      } else if (change instanceof Change.Added added && isSmall(added.inspected())) {
        SourceFile file = added.inspected().file();
        small
            .computeIfAbsent(
                new Alike(file.partition(), file.folder(), added.inspected().shapeId()),
                first -> new ArrayList<>())
            .add(added);
      } else if (!(change instanceof Change.Removed)) {
        bins.add(List.of(change));
      }
    }
    bins.addAll(survivors.values());
    small.values().forEach(files -> fill(bins, files));
    return bins.iterator();
  }

  boolean copiesAgain(InventoryEntry kept) {
    return kept.rewritten() && withdrawn.contains(kept.target());
  }

  private boolean isSmall(Inspected file) {
    return merges
        && file.shape() != null
        && !file.shape().format().referable()
        && file.file().size() <= bytes / LEAST_FILES;
  }

  private void fill(List<List<Change>> bins, List<Change.Added> files) {
    long room = 0;
    for (Change.Added file : files) {
      long size = file.inspected().file().size();
      if (size > room || files.size() < LEAST_FILES) {
        bins.add(new ArrayList<>());
        room = bytes;
      }
      bins.get(bins.size() - 1).add(file);
      room -= size;
    }
  }
}
