package dev.calve.extension.partitions;

import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.DataFiles;
import dev.calve.extension.table.Documents;
import dev.calve.extension.table.Selection;
import dev.calve.extension.version.ThisSpark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.spark.CommitMetadata;
import org.apache.iceberg.util.Tasks;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * All that one statement does to a table. It is worked out against one version of the table and
 * committed on top of that very version, or else worked out again.
 */
public final class Commit {
  /** In a snapshot's summary: the statement that made it. */
  public static final String STATEMENT = "calve.statement";

  private static final int TRIES = 30;
  private static final int LEDGERS_KEPT = 20;

  private final ConvertedTable table;
  private final TableMetadata base;
  private final DataFiles files;
  private final HivePartitions partitions;
  private final Set<List<@Nullable Object>> cleared = new HashSet<>();
  private final Map<String, DataFile> removed = new HashMap<>();
  private final List<DataFile> added = new ArrayList<>();

  private Commit(ConvertedTable table) {
    this.table = table;
    this.base = table.iceberg().operations().refresh();
    this.files = new DataFiles(table);
    this.partitions = new HivePartitions(table, base);
  }

  /** Commits what {@code plan} asks for. It runs again whenever another writer was first. */
  public static void run(ConvertedTable table, String statement, Consumer<Commit> plan) {
    if (ThisSpark.stagesWrites(table.spark(), table.iceberg())) {
      throw table.refusal(
          statement + " cannot be staged for write-audit-publish",
          "Use writeTo(…).overwrite(condition), or unset spark.wap.id and spark.wap.branch.");
    }
    for (int tries = 1; ; tries++) {
      try {
        Commit commit = new Commit(table);
        plan.accept(commit);
        commit.apply(statement);
        break;
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
        LockSupport.parkNanos(
            Duration.ofMillis(ThreadLocalRandom.current().nextLong(100L * tries)).toNanos());
      }
    }
    ThisSpark.recache(table.spark(), table.relation());
  }

  public HivePartitions partitions() {
    return partitions;
  }

  TableMetadata base() {
    return base;
  }

  public void add(List<DataFile> written) {
    added.addAll(written);
  }

  void remove(DataFile file) {
    removed.put(file.location(), file);
  }

  void removeRows(Collection<HivePartition> some) {
    some.forEach(partition -> cleared.add(partition.values()));
  }

  /**
   * Empties partitions as an overwrite or {@code TRUNCATE} does. Hive would delete their folders'
   * files, so neither {@code MSCK REPAIR} nor a sync may take those in later.
   *
   * @param refilled whether the commit adds rows to each, which is enough to list it
   */
  public void empty(Collection<HivePartition> some, boolean refilled) {
    removeRows(some);
    new HiveFolders(table)
        .files(some)
        .forEach(
            (partition, listed) -> {
              if (!refilled || !listed.isEmpty() || partitions.isKnown(partition)) {
                partitions.note(
                    partition, listed.stream().map(file -> file.in(Ledger.State.DELETED)).toList());
              }
            });
  }

  /**
   * Drops partitions.
   *
   * @param keepsFiles whether Hive would leave their files, as {@code DROP PARTITION} does in an
   *     external table
   */
  public void drop(Collection<HivePartition> some, boolean keepsFiles) {
    removeRows(some);
    Optional<Holdings> holdings =
        keepsFiles ? Optional.of(new Holdings(table, this, List.copyOf(some))) : Optional.empty();
    new HiveFolders(table)
        .files(some)
        .forEach(
            (partition, listed) -> {
              Set<String> deleted = partitions.deletedFiles(partition);
              Set<String> present =
                  listed.stream().map(Ledger.File::identity).collect(Collectors.toSet());
              boolean restorable =
                  holdings
                      .filter(
                          held ->
                              held.hasRows(partition)
                                  && held.files(partition).keySet().equals(present))
                      .isPresent();
              partitions.noteDropped(
                  partition,
                  restorable ? base.currentSnapshot().snapshotId() : null,
                  listed.stream()
                      .map(
                          file ->
                              file.in(
                                  keepsFiles && !deleted.contains(file.identity())
                                      ? Ledger.State.DETACHED
                                      : Ledger.State.DELETED))
                      .toList());
            });
  }

  /**
   * Removes each file that holds a selected row. After a change of partitioning, a file may hold
   * other partitions' rows too, which are written anew.
   */
  private void clear(Selection selection) {
    List<FileScanTask> mixed = new ArrayList<>();
    for (FileScanTask task : files.plan(base, selection)) {
      if (files.partitionOf(task).isPresent()) {
        remove(task.file());
      } else if (!removed.containsKey(task.file().location())) {
        mixed.add(task);
      }
    }
    if (!mixed.isEmpty()) {
      Set<String> hit =
          Set.copyOf(
              files.query(
                  mixed,
                  rows ->
                      rows.select(
                              functions.col(MetadataColumns.FILE_PATH.name()),
                              selection.column().as("selected"))
                          .where("selected")
                          .select(MetadataColumns.FILE_PATH.name())
                          .distinct()
                          .as(Encoders.STRING())
                          .collectAsList()));
      mixed.removeIf(task -> !hit.contains(task.file().location()));
    }
    if (!mixed.isEmpty()) {
      mixed.forEach(task -> remove(task.file()));
      add(
          files.query(
              mixed,
              rows ->
                  files.write(
                      rows.where(functions.not(selection.column())).queryExecution().analyzed())));
    }
  }

  private void apply(String statement) {
    if (!cleared.isEmpty()) {
      clear(Selection.of(table.keys(), cleared));
    }
    Optional<Ledger> ledger = partitions.next(LEDGERS_KEPT);
    if (removed.isEmpty() && added.isEmpty() && ledger.isEmpty()) {
      return;
    }
    // Iceberg's own retry would repeat the change on a table that it was not worked out for.
    BaseTransaction draft = (BaseTransaction) table.iceberg().newTransaction();
    if (!draft.startMetadata().metadataFileLocation().equals(base.metadataFileLocation())) {
      throw new CommitFailedException("Another writer has changed %s.", table.name());
    }
    if (!removed.isEmpty() || !added.isEmpty()) {
      OverwriteFiles overwrite = draft.newOverwrite();
      removed.values().forEach(overwrite::deleteFile);
      added.forEach(overwrite::addFile);
      CommitMetadata.commitProperties().forEach(overwrite::set);
      overwrite
          .set("spark.app.id", table.spark().sparkContext().applicationId())
          .set(STATEMENT, statement)
          .commit();
    }
    FileIO io = table.iceberg().io();
    ledger.ifPresent(
        next ->
            draft
                .updateProperties()
                .set(Ledger.PROPERTY, Documents.write(io, table.records() + "/ledgers", next))
                .commit());
    table.iceberg().operations().commit(draft.startMetadata(), draft.currentMetadata());
    if (ledger.isPresent()) {
      Tasks.foreach(partitions.outdated(LEDGERS_KEPT))
          .suppressFailureWhenFinished()
          .run(io::deleteFile);
    }
  }
}
