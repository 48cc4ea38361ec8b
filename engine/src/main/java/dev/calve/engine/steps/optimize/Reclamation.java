package dev.calve.engine.steps.optimize;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.status.Reclaimed;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.source.Drift;
import dev.calve.engine.source.FolderSet;
import dev.calve.engine.source.Ledger;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.ConcurrentRequests;
import dev.calve.storage.source.Documents;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/** {@code reclaim}: finds what calve left of a finalized table that nothing references. */
public record Reclamation(
    SourceCatalog catalog, CommitGate gate, CatalogIndex index, Storage storage) {

  /** The folders beside the table into which calve moves files, or where a rollback left them. */
  private static final Pattern SET_ASIDE = Pattern.compile("superseded|dropped|loaded|rollback-.*");

  private record Candidate(StoredFile file, String kind) {}

  public Outcome run(ConvertedTable table, Request request) {
    Watch watch = new Watch(catalog, storage);
    Drift.Files lost = new Drift.Files();
    watch.lostOwnFiles(table).forEach(file -> lost.add(file.location()));
    if (lost.any()) {
      throw BlockedException.by(
          Code.MISSING_FILES,
          "Someone has deleted %s of this table, so an original may be the last copy of its rows."
              .formatted(lost),
          "Restore them, or delete their rows through Iceberg.");
    }
    Map<String, Candidate> candidates = new TreeMap<>();
    addSetAside(table, candidates);
    // A symlink table's files are someone else's.
    if (!table.build().capture().source().symlinks()) {
      addSources(table, candidates);
    }
    Set<String> manifests = new HashSet<>();
    dropReferenced(table.metadata(), manifests, candidates);
    List<Finding> findings = dropReadByOthers(table, candidates);
    // Reading the catalog takes long, and the table may have taken a file in meanwhile.
    dropReferenced(table.reloaded(catalog, storage).metadata(), manifests, candidates);

    boolean delete = !request.dryRun();
    if (delete) {
      gate.check();
      Documents.write(storage, table.record().location().reclaimed(), true);
    }
    List<Reclaimed.File> files = new ArrayList<>();
    ConcurrentRequests.map(
            candidates.values().iterator(),
            candidate -> candidate.file().location(),
            candidate -> take(candidate, delete))
        .forEachRemaining(file -> file.ifPresent(files::add));
    if (delete) {
      setAside(table).forEach(folder -> deleteEmptyFolders(folder.location()));
    }
    Reclaimed result = Reclaimed.of(files, delete);
    return new Outcome.Answer(
        status -> status.withReclaimed(result).withSummary(result.summary()).adding(findings),
        false);
  }

  /** Empty if the file is gone, or is another by now. */
  private Optional<Reclaimed.File> take(Candidate candidate, boolean delete) {
    StoredFile seen = candidate.file();
    if (storage
        .stat(seen.location())
        .filter(now -> now.is(seen.size(), seen.modifiedMillis()))
        .isEmpty()) {
      return Optional.empty();
    }
    if (delete) {
      storage.delete(seen.location());
    }
    return Optional.of(new Reclaimed.File(seen.location(), candidate.kind(), seen.size()));
  }

  private List<StoredFile> setAside(ConvertedTable table) {
    return storage.children(table.record().location().folder()).stream()
        .filter(child -> child.folder() && SET_ASIDE.matcher(child.name()).matches())
        .toList();
  }

  /** A rollback's folder may have become a partition's. Only the inventory knows its files then. */
  private void addSetAside(ConvertedTable table, Map<String, Candidate> candidates) {
    FolderSet partitions = new FolderSet();
    partitions.add(table.build().capture().source().location());
    Partitions.of(storage, table.build().capture())
        .each(partition -> partitions.add(partition.location()));
    for (StoredFile folder : setAside(table)) {
      String kind = folder.name().replaceFirst("-.*", "");
      storage.walk(
          folder.location(),
          file -> {
            if (!file.folder() && !partitions.holds(file.location())) {
              candidates.put(Locations.canonical(file.location()), new Candidate(file, kind));
            }
          });
    }
  }

  /**
   * Where a job has written a partition by path, the Spark extension tells from the folder's files
   * which rows the partition has. Those files stay.
   */
  private void addSources(ConvertedTable table, Map<String, Candidate> candidates) {
    Ledger ledger = Ledger.of(storage, table.metadata());
    Set<List<String>> writtenByPath =
        Stream.concat(ledger.partitions(true), ledger.partitions(false))
            .collect(Collectors.toSet());
    Set<String> kept = new HashSet<>();
    table
        .build()
        .eachSourceFile(
            storage,
            entry -> {
              SourceFile file = entry.file();
              String key = Locations.canonical(file.location());
              if (entry.target() == null || writtenByPath.contains(file.partition())) {
                kept.add(key);
              } else {
                candidates.put(
                    key,
                    new Candidate(
                        new StoredFile(file.location(), false, file.size(), file.modifiedMillis()),
                        "source"));
              }
            });
    kept.forEach(candidates::remove);
  }

  /** Reads those manifests of every snapshot that are not among the {@code read} ones. */
  private void dropReferenced(
      TableMetadata table, Set<String> read, Map<String, Candidate> candidates) {
    FileIO io = storage.io();
    for (Snapshot snapshot : table.snapshots()) {
      for (ManifestFile manifest : snapshot.dataManifests(io)) {
        if (!candidates.isEmpty() && read.add(manifest.path())) {
          new LiveFiles(table, io)
              .visit(manifest, file -> candidates.remove(Locations.canonical(file.location())));
        }
      }
    }
  }

  private List<Finding> dropReadByOthers(ConvertedTable table, Map<String, Candidate> candidates) {
    if (candidates.isEmpty()) {
      return List.of();
    }
    FolderSet folders = new FolderSet();
    candidates.keySet().forEach(file -> folders.add(file.substring(0, file.lastIndexOf('/'))));
    List<TableName> readers = new ArrayList<>();
    index
        .readersOf(folders, table.name())
        .forEach(
            (other, itsFolders) -> {
              if (candidates.keySet().removeIf(itsFolders::holds)) {
                readers.add(other);
              }
            });
    return readers.isEmpty()
        ? List.of()
        : List.of(
            Finding.warning(
                Code.FILES_SHARED,
                "The files in the folders of %s are left alone.".formatted(Units.some(readers, 5)),
                "Drop that table without its data, or give it files of its own."));
  }

  private void deleteEmptyFolders(String root) {
    List<String> folders = new ArrayList<>(List.of(root));
    storage.walk(
        root,
        file -> {
          if (file.folder()) {
            folders.add(file.location());
          }
        });
    folders.stream().sorted(Comparator.reverseOrder()).forEach(storage::deleteIfEmpty);
  }
}
