package dev.calve.engine.observe;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RecordLocation;
import dev.calve.engine.source.FolderSet;
import dev.calve.engine.source.Partitions;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import dev.calve.storage.source.SourceFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;

/**
 * What rollbacks have left for a Hive table to trip over: partitions in a rollback's folder, and
 * superseded files in folders that Hive may use again.
 *
 * @param displaced the partitions in a rollback's folder, and without values the table itself
 * @param superseded the old source files that are still there, and that Hive does not read now
 * @param root the table's own folder
 * @param since when the table was first converted
 */
public record Leftovers(
    List<Displaced> displaced, List<SourceFile> superseded, String root, Instant since) {

  /**
   * A partition, and the folder that it belongs in.
   *
   * @param hadFiles whether that folder held files when the table was converted
   */
  public record Displaced(Partition partition, String ownFolder, boolean hadFiles) {}

  public static Leftovers of(
      SourceCatalog catalog, Storage storage, MigrationRecord record, HiveTable table) {
    RecordLocation location = record.location();
    Source source = Source.of(table);
    List<Build> cutovers =
        record.journal().all().stream()
            .map(entry -> entry.state().cutover())
            .filter(Objects::nonNull)
            .distinct()
            .flatMap(id -> record.attempts().find(id).stream())
            // The files that such a table listed are someone else's, and never moved.
            .filter(cutover -> !cutover.capture().source().symlinks())
            .toList();
    String root = source.location();
    Map<List<String>, String> ownFolders = new HashMap<>();
    Map<String, SourceFile> inventory = new TreeMap<>();
    Set<String> deleted = new HashSet<>();
    for (Build cutover : cutovers) {
      Optional<TableMetadata> last = new LostConversion(storage, record, cutover).lastCommit();
      Build build =
          last.map(
                  metadata -> record.attempts().named(CalveProperties.BUILD, metadata.properties()))
              .orElse(cutover);
      if (location.isRollback(source.location())
          && !location.isRollback(build.capture().source().location())) {
        root = build.capture().source().location();
      }
      Partitions.of(storage, build.capture())
          .each(
              partition -> {
                if (!Locations.within(partition.location(), location.folder())) {
                  ownFolders.put(partition.values(), partition.location());
                }
              });
      Set<String> live = new HashSet<>();
      new LiveFiles(last.orElseGet(() -> build.metadata(storage)), storage.io())
          .plan(
              task -> {
                if (task.deletes().isEmpty()) {
                  live.add(task.file().location());
                }
              });
      build.eachSourceFile(
          storage,
          entry -> {
            inventory.put(entry.file().location(), entry.file());
            if (entry.target() != null && !live.contains(entry.target())) {
              deleted.add(entry.file().location());
            }
          });
    }

    String ownRoot = root;
    List<Displaced> displaced = new ArrayList<>();
    FolderSet inUse = new FolderSet();
    Set<List<String>> hadFiles =
        inventory.values().stream()
            .filter(file -> !location.isRollback(file.location()))
            .map(SourceFile::partition)
            .collect(Collectors.toSet());
    if (source.registersPartitions()) {
      Partitions.of(catalog, storage, source)
          .each(
              partition -> {
                inUse.add(partition.location());
                if (location.isRollback(partition.location())) {
                  displaced.add(
                      new Displaced(
                          partition,
                          ownFolders.getOrDefault(
                              partition.values(),
                              ownRoot + location.belowRollback(partition.location())),
                          hadFiles.contains(partition.values())));
                }
              });
    } else {
      inUse.add(source.location());
    }
    FolderSet vacated = new FolderSet();
    displaced.forEach(partition -> vacated.add(partition.ownFolder()));
    if (location.isRollback(source.location())) {
      displaced.add(new Displaced(source.whole(), ownRoot, !hadFiles.isEmpty()));
      vacated.add(ownRoot);
    }
    return new Leftovers(
        displaced,
        inventory.values().stream()
            .filter(
                file ->
                    !Locations.within(file.location(), location.folder())
                        && !inUse.holds(file.location())
                        && (vacated.holds(file.location()) || deleted.contains(file.location()))
                        && file.unchanged(storage))
            .toList(),
        ownRoot,
        cutovers.isEmpty() ? Instant.EPOCH : cutovers.get(0).capture().at());
  }

  public Optional<Finding> finding() {
    if (displaced.isEmpty() && superseded.isEmpty()) {
      return Optional.empty();
    }
    String example =
        displaced.isEmpty()
            ? superseded.get(0).location()
            : displaced.get(0).partition().location();
    return Optional.of(
        Finding.warning(
            Code.ROLLBACK_UNSETTLED,
            "A rollback left %s outside the table's own folders, and %s inside them, such as %s. Files that land in the usual folder are not read, and deleted rows can return."
                .formatted(
                    Units.count(displaced.size(), "partition"),
                    Units.count(superseded.size(), "superseded file"),
                    example),
            "Run calve rollback again, which moves them into place."));
  }
}
