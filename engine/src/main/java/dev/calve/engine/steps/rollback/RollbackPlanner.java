package dev.calve.engine.steps.rollback;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.InPlaceCatalog;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.finding.Code;
import dev.calve.core.job.RestoreJob;
import dev.calve.core.projection.Projection;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.HiveDefinition;
import dev.calve.engine.record.Attempts;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Compactions;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RollbackPlan;
import dev.calve.engine.source.Ledger;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.SourceFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out one {@link RollbackPlan}, and has its new files written. A source file that Iceberg
 * still holds whole is kept, also if an optimization has moved its rows; the rows of every other
 * data file are written anew.
 */
public final class RollbackPlanner {

  /** What a planner uses. */
  public record Tools(
      SourceCatalog catalog,
      InPlaceCatalog inPlace,
      CatalogIndex index,
      Storage storage,
      SparkJobs jobs,
      ProgressListener listener) {}

  private final Tools tools;
  private final Storage storage;
  private final MigrationRecord record;
  private final Entry entry;
  private final Build build;
  private final HiveDefinition definition;
  private final Ledger ledger;
  private final Source source;
  private final String id = Attempts.newId();

  private final Map<List<String>, PartitionChange> changes = new LinkedHashMap<>();

  private HivePartitions partitions;
  private CompactedSources compacted = CompactedSources.NONE;
  private long rows;
  private long writeId;

  /** The commit at which source files were found to be kept or superseded. */
  private @Nullable ConvertedTable base;

  RollbackPlanner(
      Tools tools,
      MigrationRecord record,
      Entry entry,
      Build build,
      HiveDefinition definition,
      Ledger ledger) {
    this.tools = tools;
    this.storage = tools.storage();
    this.record = record;
    this.entry = entry;
    this.build = build;
    this.definition = definition;
    this.ledger = ledger;
    this.source = Source.of(definition.table());
    this.partitions = HivePartitions.list(tools.catalog(), storage, record, entry, build, ledger);
  }

  String id() {
    return id;
  }

  boolean hasStrayFiles() {
    return partitions.strayFiles();
  }

  /** Whether a late file could be left out, or be read under the wrong columns. */
  boolean replacesPartitions() {
    return changes.values().stream().anyMatch(change -> change.whole);
  }

  /**
   * Makes the plan hold exactly the table's rows. Without this, it holds those of the source files.
   */
  void keepRowsOf(ConvertedTable table) {
    if (source.table().fullAcid()) {
      if (table.outgrewAcid()) {
        throw HiveDefinition.fullAcid();
      }
      return;
    }
    base = table;
    Set<String> unwritten = new HashSet<>();
    Set<String> altered = new HashSet<>();
    table.eachFile(
        storage,
        task -> {
          if (!unwritten.add(task.file().location()) || !task.deletes().isEmpty()) {
            altered.add(task.file().location());
          }
        });
    compacted =
        CompactedSources.of(
            storage,
            build,
            new Compactions(storage, record.location())
                .among(file -> unwritten.contains(file) && !altered.contains(file)),
            inventoried ->
                stillRead(inventoried.file()) && !unwritten.contains(inventoried.target()));
    compacted.copies().values().forEach(copies -> copies.forEach(unwritten::remove));
    Set<String> copied = new HashSet<>();
    build.eachSourceFile(
        storage,
        inventoried -> {
          SourceFile file = inventoried.file();
          String target = inventoried.target();
          boolean kept =
              stillRead(file)
                  && (target == null
                      || compacted.has(file)
                      || (!altered.contains(target) && unwritten.contains(target)));
          if (!kept) {
            change(file.partition()).superseded.add(file);
          } else if (inventoried.rewritten()) {
            // Further source files may share the copy.
            copied.add(requireNonNull(target));
          } else {
            unwritten.remove(target);
          }
        });
    unwritten.removeAll(copied);
    if (source.bucketed() && !(changes.isEmpty() && unwritten.isEmpty())) {
      throw HiveDefinition.bucketed();
    }
    ledger.partitions(true).forEach(this::change);
    ledger
        .partitions(false)
        .filter(changes::containsKey)
        .forEach(values -> change(values).staysEmpty = true);
    keepAppended(table, List.copyOf(unwritten));
  }

  /** Whether the restored table would read a source file as the Hive table did. */
  private boolean stillRead(SourceFile file) {
    Partition partition = partitions.byValues().get(file.partition());
    return definition.oldFilesFit()
        && partition != null
        && Locations.same(partition.location(), file.folder());
  }

  /** Adds the rows of further data files. */
  void keepAppended(ConvertedTable table, List<String> files) {
    if (base == null) {
      keepRowsOf(table);
      return;
    }
    if (source.bucketed() && !files.isEmpty()) {
      throw HiveDefinition.bucketed();
    }
    write(table, files);
    write(base, examineChanges());
  }

  private PartitionChange change(List<String> partition) {
    return changes.computeIfAbsent(partition, values -> new PartitionChange());
  }

  private void write(ConvertedTable table, List<String> files) {
    if (files.isEmpty()) {
      return;
    }
    String folder = record.location().rollbackStaging(id) + "/" + UUID.randomUUID();
    storage.createFolderLike(folder, source.location());
    RestoreJob.Result result =
        tools
            .jobs()
            .run(
                new RestoreJob(
                    definition.table().plain(),
                    build.options(),
                    tools.catalog().readByAthena(),
                    table.metadata().metadataFileLocation(),
                    files,
                    pages(partitions.byValues().values()),
                    folder),
                new Workload(build.plan().partitions(), files.size(), build.plan().bytes()),
                tools.listener());
    BlockedException.unlessAccepted(result.findings(), build.options());
    Map<String, StoredFile> found = new HashMap<>();
    storage.walk(folder, file -> found.put(file.location(), file));
    for (RestoreJob.Written written : result.written()) {
      PartitionChange change = change(written.values());
      String path = "/" + written.path();
      change.path = path.substring(0, path.lastIndexOf('/'));
      change.usualFolder =
          source.projected() ? projectedFolder(written.values()) : source.location() + change.path;
      change.written.add(requireNonNull(found.get(folder + path), folder + path));
      rows += written.rows();
    }
  }

  private String projectedFolder(List<String> values) {
    Partition known = partitions.byValues().get(values);
    return known != null
        ? known.location()
        : Projection.of(source, Instant.now())
            .folderOf(values)
            .orElseThrow(
                () ->
                    refusal(
                        "the table's projection does not reach the partition %s, so Athena would not read its rows"
                            .formatted(values)));
  }

  private static BlockedException refusal(String cause) {
    return BlockedException.by(
        Code.CANNOT_ROLL_BACK,
        "What was written through Iceberg cannot go into the Hive table: " + cause + ".",
        "Remove that cause, or use rollback --to cutover, which discards all that was written since.");
  }

  /**
   * Finds the changed partitions that must be written whole, and returns the data files that were
   * to be kept in them.
   */
  private List<String> examineChanges() {
    Map<List<String>, String> folders = new HashMap<>();
    changes.forEach(
        (values, change) -> {
          String folder = change.ownFolder(partitions.byValues().get(values));
          if (!change.checked && !folder.isEmpty()) {
            folders.put(values, folder);
          }
        });
    Map<List<String>, String> obstacles =
        new FolderChecks(tools.index(), storage)
            .obstacles(entry.table().name(), folders, partitions.byValues(), source.location());
    boolean indirect = source.table().transactional() || source.symlinks();
    if (!obstacles.isEmpty() && (indirect || source.projected())) {
      throw refusal(obstacles.values().iterator().next());
    }
    if (!obstacles.isEmpty() && !source.registersPartitions()) {
      // Readers find these partitions by the table's folder, so all must go elsewhere together.
      String obstacle = obstacles.values().iterator().next();
      Stream.concat(partitions.byValues().keySet().stream(), changes.keySet().stream())
          .toList()
          .forEach(values -> obstacles.putIfAbsent(values, obstacle));
    }
    obstacles.forEach((values, obstacle) -> change(values).obstacle = obstacle);

    Set<List<String>> nowWhole = new HashSet<>();
    changes.forEach(
        (values, change) -> {
          change.checked = true;
          Partition partition = partitions.byValues().get(values);
          boolean whole =
              change.obstacle != null
                  || !definition.oldFilesFit()
                  || (indirect && !change.superseded.isEmpty())
                  || (partition != null && !change.written.isEmpty() && !readAsTheTable(partition));
          if (whole && !change.whole) {
            change.whole = true;
            nowWhole.add(values);
          }
        });
    Set<SourceFile> superseded =
        nowWhole.stream()
            .flatMap(values -> change(values).superseded.stream())
            .collect(Collectors.toSet());
    Set<String> files = new LinkedHashSet<>();
    nowWhole.forEach(values -> files.addAll(compacted.copiesIn(values)));
    if (!nowWhole.isEmpty()) {
      build.eachSourceFile(
          storage,
          inventoried -> {
            if (nowWhole.contains(inventoried.file().partition())
                && !superseded.contains(inventoried.file())) {
              change(inventoried.file().partition()).superseded.add(inventoried.file());
              Optional.ofNullable(inventoried.target())
                  .filter(target -> !compacted.has(inventoried.file()))
                  .ifPresent(files::add);
            }
          });
    }
    return List.copyOf(files);
  }

  /** Whether a partition's files read the same under the table's own storage descriptor. */
  private boolean readAsTheTable(Partition partition) {
    Layout own = source.layoutOf(partition);
    Layout table = source.table().layout().withoutSymlinks();
    List<String> ownColumns = namesAndTypes(own);
    List<String> columns = namesAndTypes(table);
    boolean sameColumns =
        ownColumns.equals(columns)
            || (!build.staged().spareColumns()
                && ownColumns.size() < columns.size()
                && ownColumns.equals(columns.subList(0, ownColumns.size())));
    return sameColumns
        && source.symlinks(partition) == source.symlinks()
        && own.serde().equals(table.serde())
        && own.inputFormat().equals(table.inputFormat())
        && readerSettings(own).equals(readerSettings(table));
  }

  private static List<String> namesAndTypes(Layout layout) {
    return layout.columns().stream()
        .map(column -> (column.name() + " " + column.type()).toLowerCase(Locale.ROOT))
        .toList();
  }

  private static Map<String, String> readerSettings(Layout layout) {
    Map<String, String> settings = new HashMap<>(layout.serdeProperties());
    settings.remove("path");
    settings.remove("serialization.format", "1");
    return settings;
  }

  /** The write that an insert-only table's new files count as. */
  private long writeId() {
    if (writeId == 0) {
      writeId =
          tools
              .inPlace()
              .commitWrite(requireNonNull(base).reloaded(tools.catalog(), storage).entry());
    }
    return writeId;
  }

  /** The plan as it stands. */
  RollbackPlan plan() {
    partitions = HivePartitions.list(tools.catalog(), storage, record, entry, build, ledger);
    PlanAssembler plan =
        new PlanAssembler(storage, record.location(), id, definition, partitions, this::writeId);
    changes.forEach(plan::add);
    // A later conversion would take Hive's files in again if they stayed in Iceberg's folder.
    for (Partition stray : partitions.inIcebergsFolder()) {
      for (SourceFile file : FileSelector.of(storage, source).select(stray).files()) {
        if (base == null) {
          plan.moveHome(stray, file);
        } else if (changes
            .getOrDefault(stray.values(), new PartitionChange())
            .superseded
            .contains(file)) {
          plan.moveAside(file);
        }
      }
    }
    List<Partition> before = new ArrayList<>();
    tools.catalog().partitions(entry.table(), before::addAll);
    return plan.plan(build, pages(before), rows, record.rollbacks().partitionsFolder(id));
  }

  /** Deletes what was written for a plan that will not be claimed. */
  void discard() {
    record.rollbacks().discard(id);
  }

  private List<String> pages(Collection<Partition> some) {
    return Partitions.of(List.copyOf(some)).write(storage, record.rollbacks().partitionsFolder(id));
  }
}
