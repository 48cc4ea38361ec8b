package dev.calve.engine.steps.rollback;

import dev.calve.engine.record.Build;
import dev.calve.engine.record.Compactions.Compacted;
import dev.calve.storage.Storage;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The source files whose rows an optimization has moved, and no writer has changed since. A
 * rollback keeps them, and does not copy the files that hold their rows now.
 *
 * @param copies those files, by Hive's partition
 */
record CompactedSources(Set<UUID> sources, Map<List<String>, List<String>> copies) {
  static final CompactedSources NONE = new CompactedSources(Set.of(), Map.of());

  /**
   * Finds those among a build's source files.
   *
   * @param notes those whose copies are all live, and have no deletes
   * @param keepable whether Hive would read a source file as it did, and Iceberg does not read it
   */
  static CompactedSources of(
      Storage storage, Build build, List<Compacted> notes, Predicate<InventoryEntry> keepable) {
    if (notes.isEmpty()) {
      return NONE;
    }
    Map<UUID, List<String>> partitions = new HashMap<>();
    build.eachSourceFile(
        storage,
        entry -> {
          if (keepable.test(entry)) {
            partitions.put(entry.file().identity(), entry.file().partition());
          }
        });
    CompactedSources found = new CompactedSources(new HashSet<>(), new HashMap<>());
    for (Compacted note : notes) {
      // Two spellings of a value, such as 5 and 05, are two partitions in Hive and one in Iceberg.
      List<List<String>> own =
          note.sources().stream().flatMap(id -> Stream.ofNullable(partitions.get(id))).toList();
      if (own.size() == note.sources().size()
          && Set.copyOf(own).size() == 1
          && Collections.disjoint(found.sources, note.sources())) {
        found.sources.addAll(note.sources());
        found.copies.computeIfAbsent(own.get(0), first -> new ArrayList<>()).addAll(note.copies());
      }
    }
    return found;
  }

  boolean has(SourceFile file) {
    return !sources.isEmpty() && sources.contains(file.identity());
  }

  List<String> copiesIn(List<String> partition) {
    return copies.getOrDefault(partition, List.of());
  }
}
