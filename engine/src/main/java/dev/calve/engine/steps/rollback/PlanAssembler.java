package dev.calve.engine.steps.rollback;

import dev.calve.catalog.commit.Parameters;
import dev.calve.core.Units;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.observe.HiveDefinition;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.FileMove;
import dev.calve.engine.record.RecordLocation;
import dev.calve.engine.record.RollbackPlan;
import dev.calve.engine.source.Partitions;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import dev.calve.storage.source.SourceFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns the changes of a table's partitions into the moves and the catalog rows of one {@link
 * RollbackPlan}.
 */
final class PlanAssembler {
  private final Storage storage;
  private final RecordLocation location;
  private final String id;
  private final HiveDefinition definition;
  private final Source source;
  private final Map<List<String>, Partition> partitions;
  private final List<FileMove> superseded = new ArrayList<>();
  private final List<FileMove> written = new ArrayList<>();
  private final List<String> emptied = new ArrayList<>();
  private final LongSupplier writeId;
  private final Set<List<String>> changed = new HashSet<>();
  private @Nullable String obstacle;

  PlanAssembler(
      Storage storage,
      RecordLocation location,
      String id,
      HiveDefinition definition,
      HivePartitions registered,
      LongSupplier writeId) {
    this.writeId = writeId;
    this.storage = storage;
    this.location = location;
    this.id = id;
    this.definition = definition;
    this.source = Source.of(definition.table());
    this.partitions = new LinkedHashMap<>(registered.byValues());
    if (!definition.oldFilesFit()) {
      partitions.replaceAll((values, partition) -> fresh(values, partition.location()));
    }
  }

  void add(List<String> values, PartitionChange change) {
    changed.add(values);
    Partition old = partitions.get(values);
    String folder = change.ownFolder(old);
    if (change.obstacle != null) {
      obstacle = change.obstacle;
      folder =
          location.rollback(id)
              + (change.path.isEmpty() && source.registersPartitions()
                  ? "/" + UUID.randomUUID()
                  : change.path);
      storage.createFolderLike(folder, source.location());
    } else if (source.table().transactional() || source.symlinks()) {
      if (source.symlinks()) {
        link(folder, change);
      } else {
        commit(folder, change);
      }
      if (source.partitioned() && change.written.isEmpty() && !change.staysEmpty) {
        partitions.remove(values);
        return;
      }
    } else {
      change.superseded.stream()
          .filter(file -> !Locations.within(file.location(), location.iceberg()))
          .forEach(this::moveAside);
      if (source.partitioned()
          && change.written.isEmpty()
          && !change.staysEmpty
          && vacate(folder, change)) {
        partitions.remove(values);
        return;
      }
    }
    if (!source.table().transactional() && !source.symlinks()) {
      place(change.written, folder);
    }
    // Hive answers some queries from a partition's statistics, which are wrong now.
    partitions.put(
        values,
        old == null || change.whole
            ? fresh(values, folder)
            : new Partition(
                values,
                old.location(),
                change.written.isEmpty() ? old.layout() : definition.table().layout(),
                Parameters.defining(old.properties())));
  }

  private void place(List<StoredFile> files, String folder) {
    files.forEach(file -> written.add(FileMove.of(file, folder + "/" + file.name())));
  }

  /** In an insert-only table, new rows are a delta, and a new base hides the old ones. */
  private void commit(String folder, PartitionChange change) {
    long write = writeId.getAsLong();
    // Some readers see a base only if it holds a file.
    place(
        change.written.isEmpty() ? List.of(staged("000000_0", "")) : change.written,
        folder
            + String.format(
                Locale.ROOT, change.whole ? "/base_%1$07d" : "/delta_%1$07d_%1$07d_0000", write));
  }

  /**
   * A symlink table's new files get a manifest. Old manifests move aside, and never their targets.
   */
  private void link(String folder, PartitionChange change) {
    if (change.whole) {
      FolderChecks.dataFiles(storage, folder)
          .forEach(manifest -> superseded.add(FileMove.of(manifest, aside(manifest.location()))));
    }
    if (!change.written.isEmpty()) {
      // Trino takes every file under the folder for a manifest, hidden subfolders included.
      String targets = location.linked(id) + "/" + UUID.randomUUID();
      storage.createFolderLike(targets, source.location());
      place(change.written, targets);
      String lines =
          change.written.stream()
              .map(file -> targets + "/" + file.name() + "\n")
              .collect(Collectors.joining());
      place(List.of(staged("symlink-" + id + ".txt", lines)), folder);
    }
  }

  private StoredFile staged(String name, String content) {
    String file = location.rollbackStaging(id) + "/" + UUID.randomUUID() + "/" + name;
    storage.write(file, content.getBytes(StandardCharsets.UTF_8));
    return storage.stat(file).orElseThrow();
  }

  /** A projected table that has registered partitions keeps them, for Spark and Hive. */
  private List<Partition> toRegister(List<String> before) {
    if (!source.projected()) {
      return source.registersPartitions() ? List.copyOf(partitions.values()) : List.of();
    }
    Map<List<String>, Partition> registered = new LinkedHashMap<>();
    Partitions.read(storage, before)
        .forEach(page -> page.forEach(partition -> registered.put(partition.values(), partition)));
    if (!registered.isEmpty()) {
      Set<String> folders =
          registered.values().stream()
              .map(partition -> Locations.canonical(partition.location()))
              .collect(Collectors.toSet());
      // The catalog may spell a folder's values in another way, such as 1 for 01.
      partitions.forEach(
          (values, partition) -> {
            if (changed.contains(values)
                && (registered.containsKey(values)
                    || !folders.contains(Locations.canonical(partition.location())))) {
              registered.put(values, partition);
            }
          });
    }
    return List.copyOf(registered.values());
  }

  void moveAside(SourceFile file) {
    superseded.add(FileMove.of(file, aside(file.location())));
  }

  /**
   * Replaces a late Hive file in Iceberg's folder by a copy in its partition's, which an undo can
   * delete.
   */
  void moveHome(Partition stray, SourceFile file) {
    String usual = source.location() + stray.location().substring(location.iceberg().length());
    String folder =
        partitions
            .computeIfAbsent(
                stray.values(), values -> new Partition(values, usual, stray.layout(), Map.of()))
            .location();
    String name =
        "/late-"
            + UUID.randomUUID()
            + "-"
            + file.location().substring(file.location().lastIndexOf('/') + 1);
    String copy = location.rollbackStaging(id) + name;
    storage.copy(file.location(), copy);
    written.add(FileMove.of(storage.stat(copy).orElseThrow(), Locations.trimmed(folder) + name));
    moveAside(file);
  }

  /**
   * The plan of all that was added.
   *
   * @param before the pages of partitions that are registered now
   * @param rows how many rows the new files hold
   */
  RollbackPlan plan(Build build, List<String> before, long rows, String pagesFolder) {
    HiveTable table = definition.table();
    table =
        !changed.isEmpty() ? table.withProperties(Parameters.defining(table.properties())) : table;
    table =
        obstacle != null && !source.registersPartitions() ? table.at(location.rollback(id)) : table;
    String summary =
        "Rolled back to Hive"
            + (rows == 0
                ? "."
                : ", with %s written in its format.".formatted(Units.count(rows, "row")));
    if (!superseded.isEmpty()) {
      summary +=
          " Moved %s to %s."
              .formatted(
                  Units.count(superseded.size(), "superseded file"), location.superseded(id));
    }
    return new RollbackPlan(
        build.id(),
        table,
        before,
        Partitions.of(toRegister(before)).write(storage, pagesFolder),
        superseded,
        written,
        emptied,
        obstacle == null,
        summary,
        obstacle == null
            ? List.of()
            : List.of(FolderChecks.finding(obstacle, location.rollback(id))));
  }

  /**
   * Adds what is needed to remove a folder, unless it holds files that are still read or written.
   * {@code MSCK REPAIR} would register it again.
   */
  private boolean vacate(String folder, PartitionChange change) {
    if (folder.isEmpty()) {
      return true;
    }
    Set<String> leaving =
        change.superseded.stream().map(SourceFile::location).collect(Collectors.toSet());
    List<StoredFile> rest = new ArrayList<>();
    storage.walk(folder, rest::add);
    rest.removeIf(file -> leaving.contains(file.location()));
    if (rest.stream()
        .anyMatch(
            file ->
                file.folder()
                    || FolderListing.isData(file, FolderListing.below(folder, file.location())))) {
      return false;
    }
    rest.forEach(marker -> superseded.add(FileMove.of(marker, aside(marker.location()))));
    emptied.add(folder);
    return true;
  }

  private Partition fresh(List<String> values, String folder) {
    return new Partition(values, folder, definition.table().layout(), Map.of());
  }

  private String aside(String file) {
    return location.superseded(id, source.location(), file);
  }
}
