package dev.calve.engine.steps.rollback;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.source.FolderSet;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the partitions whose own folder a rollback must leave alone. */
record FolderChecks(CatalogIndex index, Storage storage) {

  /**
   * Says for each such partition why.
   *
   * @param folders the partitions whose files are to change, each with its own folder
   * @param partitions all that the table has now
   * @param root the table's folder
   */
  Map<List<String>, String> obstacles(
      TableName table,
      Map<List<String>, String> folders,
      Map<List<String>, Partition> partitions,
      String root) {
    Map<List<String>, String> obstacles = new HashMap<>();
    if (folders.isEmpty()) {
      return obstacles;
    }
    FolderSet all = new FolderSet();
    FolderSet shared = new FolderSet();
    folders.values().stream().filter(folder -> !all.add(folder)).forEach(shared::add);
    partitions.forEach(
        (values, partition) -> {
          boolean own =
              folders.containsKey(values)
                  && Locations.same(folders.get(values), partition.location());
          if (!own && all.overlaps(partition.location())) {
            shared.add(partition.location());
          }
        });
    Map<TableName, FolderSet> readers = index.likelyReadersOf(all, table);
    Map<String, Optional<String>> probes = new HashMap<>();
    folders.forEach(
        (values, folder) -> {
          Optional<TableName> reader = readerOf(folder, readers);
          if (reader.isPresent()) {
            obstacles.put(values, "the table %s reads %s too".formatted(reader.get(), folder));
          } else if (shared.overlaps(folder)) {
            obstacles.put(values, "another partition reads %s too".formatted(folder));
          } else if (storage.stat(folder).filter(found -> !found.folder()).isPresent()) {
            obstacles.put(values, folder + " is a file");
          } else if (!partitions.containsKey(values) && !dataFiles(storage, folder).isEmpty()) {
            obstacles.put(values, folder + " holds files that are not the table's");
          } else {
            // One probe stands for all partitions in the table's folder.
            probes
                .computeIfAbsent(Locations.within(folder, root) ? root : folder, this::unwritable)
                .ifPresent(obstacle -> obstacles.put(values, obstacle));
          }
        });
    return obstacles;
  }

  static Optional<TableName> readerOf(String location, Map<TableName, FolderSet> readers) {
    return readers.entrySet().stream()
        .filter(reader -> reader.getValue().overlaps(location))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  static Finding finding(String obstacle, String rollbackFolder) {
    return Finding.warning(
        Code.ROLLBACK_UNSETTLED,
        "Changed rows lie in %s rather than in the table's own folders, because %s. Files that land in the usual folder are not read."
            .formatted(rollbackFolder, obstacle),
        "Remove that cause, then run calve rollback again.");
  }

  /** The files in a folder that a Hive reader would read. */
  static List<StoredFile> dataFiles(Storage storage, String folder) {
    List<StoredFile> files = new ArrayList<>();
    storage.walk(folder, files::add);
    return files.stream()
        .filter(file -> FolderListing.isData(file, FolderListing.below(folder, file.location())))
        .toList();
  }

  private Optional<String> unwritable(String folder) {
    String probe = folder + "/.calve-probe";
    try {
      storage.write(probe, new byte[0]);
      storage.delete(probe);
      return Optional.empty();
    } catch (CalveException e) {
      if (e.kind() != CalveException.Kind.FAILED) {
        throw e;
      }
      return Optional.of("calve cannot write to %s (%s)".formatted(folder, e.getMessage()));
    }
  }
}
