package dev.calve.extension.partitions;

import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.DataFiles;
import dev.calve.extension.table.HiveFiles;
import dev.calve.extension.table.Selection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;

/**
 * Makes partitions hold what Hive would read from their folders. The files' rows are copied, so
 * Iceberg never meets a file that it did not write, and a job may delete its folder to write it
 * anew.
 */
public final class Registration {
  /** What a folder's files mean for its partition's rows. */
  private enum Verdict {
    /** The new files are more rows. */
    ADD,
    /** The folder was emptied, and its files are all the rows. */
    REPLACE,
    /** Files are gone, but Iceberg's maintenance or its owner may have deleted them. */
    LEAVE,
    AMBIGUOUS
  }

  private final ConvertedTable table;
  private final DataFiles dataFiles;

  /** Copies outlive a try, since another writer's commit seldom changes what is to be copied. */
  private final Map<List<HiveFiles.Batch>, List<DataFile>> copies = new HashMap<>();

  public Registration(ConvertedTable table) {
    this.table = table;
    this.dataFiles = new DataFiles(table);
  }

  /** Takes in the folders of some partitions, as part of a commit. */
  public void register(Commit commit, List<HivePartition> partitions) {
    Holdings holdings = new Holdings(table, commit, partitions);
    Map<HivePartition, List<Ledger.File>> listings = new HiveFolders(table).files(partitions);
    List<HiveFiles.Batch> batches = new ArrayList<>();
    for (HivePartition partition : partitions) {
      List<String> files =
          register(commit, holdings, partition, listings.getOrDefault(partition, List.of()));
      if (!files.isEmpty()) {
        batches.add(new HiveFiles.Batch(partition.values(), files));
      }
    }
    if (!batches.isEmpty()) {
      commit.add(
          copies.computeIfAbsent(
              batches, absent -> dataFiles.write(new HiveFiles(table).rows(batches))));
    }
  }

  /** Returns the files to copy. */
  private List<String> register(
      Commit commit, Holdings holdings, HivePartition partition, List<Ledger.File> listed) {
    HivePartitions partitions = commit.partitions();
    Map<String, Ledger.File> gone = holdings.files(partition);
    boolean moved =
        !new Path(partitions.named(partition.texts()).folder())
            .equals(new Path(partition.folder()));
    List<Ledger.File> noted = new ArrayList<>();
    List<String> fresh = new ArrayList<>();
    List<String> detached = new ArrayList<>();
    boolean survivors = false;
    for (Ledger.File file : listed) {
      Ledger.File known = gone.remove(file.identity());
      survivors |= known != null;
      if (known == null || (moved && known.state() != Ledger.State.DELETED)) {
        fresh.add(file.location());
      } else if (known.state() == Ledger.State.DETACHED) {
        detached.add(file.location());
      }
      noted.add(known != null && known.state() == Ledger.State.DELETED ? known : file);
    }
    boolean untouched = !moved && gone.isEmpty() && (survivors || fresh.isEmpty());
    if (!(untouched && restore(commit, partition))) {
      fresh.addAll(detached);
    }
    boolean registered =
        partitions.isKnown(partition)
            && !partitions.dropped(partition)
            && !partitions.unregistered(partition);
    if (registered && !moved && fresh.isEmpty() && gone.isEmpty()) {
      return List.of();
    }
    Verdict verdict =
        moved
            ? Verdict.REPLACE
            : verdict(holdings, partition, gone.values(), survivors, !fresh.isEmpty());
    switch (verdict) {
      case AMBIGUOUS ->
          throw table.refusal(
              "it cannot tell which rows of the partition %s the files in %s replace"
                  .formatted(table.keys().path(partition.texts()), partition.folder()),
              "To replace all of them, run ALTER TABLE … DROP PARTITION, write the folder, and add it. To add rows, use INSERT INTO, and remove the new files.");
      case LEAVE -> {
        return List.of();
      }
      case REPLACE -> commit.removeRows(List.of(partition));
      case ADD -> {
        Set<DataFile> removed =
            gone.values().stream()
                .filter(holdings::deletedByAJob)
                .flatMap(file -> holdings.standIn(file).stream())
                .collect(Collectors.toSet());
        removed.forEach(commit::remove);
        // Files that were merged with one that is gone.
        listed.stream()
            .filter(
                file ->
                    holdings.hasRows(partition)
                        && holdings.standIn(file).filter(removed::contains).isPresent())
            .forEach(file -> fresh.add(file.location()));
      }
    }
    partitions.note(partition, noted);
    return fresh.stream().distinct().sorted().toList();
  }

  /**
   * Brings back the rows that an external table's partition had when it was dropped, if the ledger
   * says where they are.
   */
  private boolean restore(Commit commit, HivePartition partition) {
    Optional<Long> snapshot = commit.partitions().entry(partition).map(Ledger.Entry::snapshot);
    if (snapshot.isEmpty()) {
      return false;
    }
    if (commit.base().snapshot(snapshot.get()) == null) {
      throw table.refusal(
          "the rows of its dropped partition %s have expired, where Hive would bring them back"
              .formatted(table.keys().path(partition.texts())),
          "Use INSERT OVERWRITE for that partition, or write %s anew."
              .formatted(partition.folder()));
    }
    commit.add(
        dataFiles.restore(
            commit.base(), snapshot.get(), Selection.of(table.keys(), Set.of(partition.values()))));
    return true;
  }

  private Verdict verdict(
      Holdings holdings,
      HivePartition partition,
      Collection<Ledger.File> gone,
      boolean survivors,
      boolean fresh) {
    if (!holdings.hasRows(partition) || (gone.isEmpty() && (survivors || !fresh))) {
      return Verdict.ADD;
    }
    List<Ledger.File> withdrawn = gone.stream().filter(holdings::deletedByAJob).toList();
    if (!survivors) {
      if (withdrawn.isEmpty()) {
        // Rows that INSERT wrote leave no file in the folder to show whether a job has emptied it.
        return fresh ? Verdict.AMBIGUOUS : Verdict.LEAVE;
      }
      boolean lostRows =
          fresh || withdrawn.stream().anyMatch(file -> file.state() == Ledger.State.LIVE);
      return !lostRows
          ? Verdict.LEAVE
          : holdings.spelledTwice(partition) ? Verdict.AMBIGUOUS : Verdict.REPLACE;
    }
    boolean separable =
        withdrawn.stream()
            .allMatch(file -> file.state() != Ledger.State.LIVE || holdings.separable(file));
    return separable ? Verdict.ADD : Verdict.AMBIGUOUS;
  }

  /**
   * Leaves out the folders that Hive would have deleted with their partitions, unless they have new
   * files.
   */
  public List<HivePartition> withoutDeleted(Commit commit, Collection<HivePartition> found) {
    HivePartitions partitions = commit.partitions();
    List<HivePartition> kept = new ArrayList<>(found);
    new HiveFolders(table)
        .files(found.stream().filter(partitions::dropped).toList())
        .forEach(
            (partition, listed) -> {
              Set<String> deleted = partitions.deletedFiles(partition);
              boolean restorable =
                  partitions.entry(partition).map(Ledger.Entry::snapshot).isPresent()
                      || (listed.isEmpty() && !table.hive().managed());
              if (!restorable
                  && listed.stream().allMatch(file -> deleted.contains(file.identity()))) {
                kept.remove(partition);
              }
            });
    return kept;
  }

  /**
   * Those of some partitions whose folders a job has deleted, which {@code MSCK REPAIR … DROP}
   * drops.
   */
  public List<HivePartition> withoutFolder(Commit commit, List<HivePartition> partitions) {
    HiveFolders folders = new HiveFolders(table);
    List<HivePartition> absent =
        partitions.stream().filter(partition -> !folders.exists(partition)).toList();
    Holdings holdings = new Holdings(table, commit, absent);
    List<HivePartition> deleted = new ArrayList<>();
    for (HivePartition partition : absent) {
      Collection<Ledger.File> gone = holdings.files(partition).values();
      if (gone.stream().anyMatch(holdings::deletedByAJob)) {
        deleted.add(partition);
      } else if (!gone.isEmpty() && holdings.hasRows(partition)) {
        throw table.refusal(
            "Iceberg's maintenance may have deleted the folder %s, whose partition still has rows"
                .formatted(partition.folder()),
            "Use MSCK REPAIR TABLE without DROP or SYNC, and ALTER TABLE … DROP PARTITION.");
      }
    }
    return deleted;
  }
}
