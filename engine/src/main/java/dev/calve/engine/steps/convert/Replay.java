package dev.calve.engine.steps.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.job.StagedMetadata;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.source.Ledger;
import dev.calve.storage.InMemoryOperations;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Repeats the difference between two builds on a table that Iceberg's writers may be changing too.
 */
public record Replay(Storage storage, TableOperations live, Build base, Build next) {

  public static boolean sameMapping(TableMetadata one, TableMetadata other) {
    return one.schema().sameSchema(other.schema())
        && Objects.equals(
            one.properties().get(TableProperties.DEFAULT_NAME_MAPPING),
            other.properties().get(TableProperties.DEFAULT_NAME_MAPPING));
  }

  /**
   * Commits files and {@code calve.build} together, so that no file is taken in twice. Throws
   * {@link CommitFailedException} if another coordinator was first.
   *
   * @param overwrites whether each removed file must still be in the table, lest its rows count
   *     twice
   * @param observed the table as it was before its files were listed
   */
  public void commit(boolean overwrites, TableMetadata observed) {
    TableMetadata before = base.metadata(storage);
    TableMetadata after = next.metadata(storage);
    SnapshotChanges changes =
        SnapshotChanges.builderFor(
                new BaseTable(new InMemoryOperations(after, storage.io()), "staged"))
            .snapshot(after.currentSnapshot())
            .build();
    List<DataFile> added = new ArrayList<>();
    List<DataFile> removed = new ArrayList<>();
    changes.addedDataFiles().forEach(added::add);
    changes.removedDataFiles().forEach(removed::add);
    Map<String, String> remade = remade(removed);
    leaveOut(Ledger.of(storage, observed), remade, added, removed);
    LiveCommit.of(
        live,
        storage.io(),
        (current, table) -> {
          if (!base.id().equals(current.properties().get(CalveProperties.BUILD))
              || !Ledger.same(observed, current)
              || !(sameMapping(before, after) || sameMapping(before, current))) {
            throw new CommitFailedException("The table was synced or evolved by someone else.");
          }

          Set<String> stuck = stuck(current, removed, remade);
          if (overwrites && !stuck.isEmpty()) {
            throw lateOverwrite(stuck.iterator().next());
          }
          OverwriteFiles overwrite = table.newOverwrite().set(StagedMetadata.SUMMARY_MARK, "true");
          removed.stream()
              .filter(file -> !stuck.contains(file.location()))
              .forEach(overwrite::deleteFile);
          added.stream()
              .filter(file -> !stuck.contains(remade.get(file.location())))
              .forEach(overwrite::addFile);
          overwrite.commit();
          UpdateProperties properties =
              table.updateProperties().set(CalveProperties.BUILD, next.id());
          if (!sameMapping(before, after)) {
            properties.set(
                TableProperties.DEFAULT_NAME_MAPPING,
                after.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
          }
          properties.commit();
        });
  }

  /** For each new copy of source files that have stayed, the merged file that held them before. */
  private Map<String, String> remade(List<DataFile> removed) {
    Set<String> gone = removed.stream().map(DataFile::location).collect(Collectors.toSet());
    Map<UUID, String> before = new HashMap<>();
    if (!gone.isEmpty()) {
      base.eachSourceFile(
          storage,
          entry -> {
            if (entry.rewritten() && gone.contains(entry.target())) {
              before.put(entry.file().identity(), requireNonNull(entry.target()));
            }
          });
    }
    Map<String, String> remade = new HashMap<>();
    if (!before.isEmpty()) {
      next.eachSourceFile(
          storage,
          entry -> {
            String merged = before.get(entry.file().identity());
            if (merged != null && entry.target() != null) {
              remade.put(entry.target(), merged);
            }
          });
    }
    return remade;
  }

  /** Leaves out the changes that the Spark extension has already made. */
  private void leaveOut(
      Ledger ledger, Map<String, String> remade, List<DataFile> added, List<DataFile> removed) {
    if (ledger == Ledger.EMPTY) {
      return;
    }
    Set<Ledger.Noted> gone = ledger.sinceLastBuild();
    Set<String> released = new HashSet<>();
    base.eachSourceFile(
        storage,
        entry -> {
          gone.remove(Ledger.Noted.of(entry.file()));
          if (ledger.released(entry.file())) {
            Optional.ofNullable(entry.target()).ifPresent(released::add);
          }
        });
    Set<String> copied = new HashSet<>();
    Set<List<String>> written = new HashSet<>();
    next.eachSourceFile(
        storage,
        entry -> {
          gone.remove(Ledger.Noted.of(entry.file()));
          if (remade.containsKey(entry.target())) {
            // Its rows are added again only where the merged file is taken away.
            if (released.contains(remade.get(entry.target()))) {
              copied.add(requireNonNull(entry.target()));
            }
          } else if (ledger.has(entry.file())) {
            Optional.ofNullable(entry.target()).ifPresent(copied::add);
          } else if (entry.fresh()) {
            written.add(entry.file().partition());
          }
        });
    for (Ledger.Noted file : gone) {
      if (written.contains(file.partition())) {
        throw lateOverwrite(file.location());
      }
    }
    added.removeIf(file -> copied.contains(file.location()));
    removed.removeIf(file -> released.contains(file.location()));
  }

  /**
   * The files that cannot be taken away: those that the table no longer has, and merged ones whose
   * deleted rows would come back with their other sources.
   */
  private Set<String> stuck(
      TableMetadata table, List<DataFile> removed, Map<String, String> remade) {
    Set<String> merged = Set.copyOf(remade.values());
    Set<String> stuck = new LinkedHashSet<>();
    removed.forEach(file -> stuck.add(file.location()));
    if (!stuck.isEmpty()) {
      new LiveFiles(table, storage.io())
          .plan(
              task -> {
                if (task.deletes().isEmpty() || !merged.contains(task.file().location())) {
                  stuck.remove(task.file().location());
                }
              });
    }
    return stuck;
  }

  private static BlockedException lateOverwrite(String file) {
    return BlockedException.by(
        Code.LATE_OVERWRITE,
        "A Hive writer replaced or removed %s, whose rows Iceberg has since moved or deleted. Following it could double rows."
            .formatted(file),
        "Run MSCK REPAIR TABLE in a Spark with calve's extension. Or move the new files away, run sync --drop-missing, and load them through Iceberg.");
  }
}
