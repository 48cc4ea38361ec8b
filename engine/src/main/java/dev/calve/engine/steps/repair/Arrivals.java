package dev.calve.engine.steps.repair;

import dev.calve.core.Json;
import dev.calve.core.table.Locations;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.source.Ledger;
import dev.calve.engine.source.Listing;
import dev.calve.engine.source.Partitions;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The files in a finalized table's old folders that its inventory lacks. Files that have gone are
 * usual by then, so one is known by its partition and its name alone.
 *
 * @param fresh those whose rows the table lacks
 * @param copied those whose rows the Spark extension has copied
 * @param changed those that have a known name, and another size or time
 * @param overwritten the partitions whose fresh files may replace earlier ones, rather than add to
 *     them
 */
record Arrivals(
    List<SourceFile> fresh,
    List<SourceFile> copied,
    Map<UUID, SourceFile> changed,
    Set<List<String>> overwritten) {

  private record Seen(long size, long modifiedMillis) {}

  static Arrivals of(Storage storage, ConvertedTable table, Partitions partitions) {
    Map<UUID, Seen> known = new HashMap<>();
    table
        .build()
        .eachSourceFile(
            storage,
            entry ->
                known.put(
                    key(entry.file()),
                    new Seen(entry.file().size(), entry.file().modifiedMillis())));
    Ledger ledger = Ledger.of(storage, table.metadata());
    Arrivals found =
        new Arrivals(new ArrayList<>(), new ArrayList<>(), new HashMap<>(), new HashSet<>());
    Set<List<String>> withSurvivors = new HashSet<>();
    Set<UUID> listed = new HashSet<>();
    Listing.each(
        storage,
        table.build().capture().source(),
        partitions,
        folder -> {
          for (SourceFile file : folder.files()) {
            Seen seen = known.get(key(file));
            if (seen != null
                && (seen.size() != file.size() || seen.modifiedMillis() != file.modifiedMillis())
                && !ledger.has(file)) {
              found.changed.put(key(file), file);
            } else if (seen != null || ledger.has(file)) {
              withSurvivors.add(file.partition());
            }
            if (seen == null && listed.add(key(file))) {
              (ledger.has(file) ? found.copied : found.fresh).add(file);
            }
          }
        });
    Set<List<String>> emptied =
        found.fresh.stream()
            .map(SourceFile::partition)
            .filter(values -> !withSurvivors.contains(values))
            .collect(Collectors.toSet());
    found.overwritten.addAll(lostByAWriter(storage, table, emptied));
    found.changed.values().forEach(file -> found.overwritten.add(file.partition()));
    return found;
  }

  static UUID key(SourceFile file) {
    return UUID.nameUUIDFromBytes(
        Json.bytes(List.of(file.partition(), Locations.canonical(file.location()))));
  }

  /**
   * Those of some partitions that have lost a file which neither Iceberg nor reclaim would delete.
   */
  private static Set<List<String>> lostByAWriter(
      Storage storage, ConvertedTable table, Set<List<String>> emptied) {
    if (emptied.isEmpty()) {
      return Set.of();
    }
    long reclaimed =
        storage
            .stat(table.record().location().reclaimed())
            .map(StoredFile::modifiedMillis)
            .orElse(Long.MIN_VALUE);
    Set<List<String>> lost = new HashSet<>();
    Map<String, List<String>> referenced = new HashMap<>();
    table
        .build()
        .eachSourceFile(
            storage,
            entry -> {
              SourceFile file = entry.file();
              if (entry.target() != null && emptied.contains(file.partition())) {
                if (!entry.rewritten()) {
                  referenced.put(file.location(), file.partition());
                } else if (file.modifiedMillis() > reclaimed) {
                  lost.add(file.partition());
                }
              }
            });
    if (!referenced.isEmpty()) {
      table.eachFile(
          storage,
          task -> Optional.ofNullable(referenced.get(task.file().location())).ifPresent(lost::add));
    }
    return lost;
  }
}
