package dev.calve.engine.rollback;

import dev.calve.catalog.Entry;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.RestoreJob;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.Blocked;
import dev.calve.engine.Waits;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.listing.LatePartitions;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Attempts;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.Standing;
import dev.calve.engine.runner.Workload;
import dev.calve.engine.watch.Repair;
import dev.calve.storage.source.PartitionPages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Turns a converted table back into Hive. The entry stays Iceberg until everything else is in
 * place.
 */
public record Rollback(Work work, Converted table) {

  public TableStatus run(Supplier<TableStatus> status) {
    if (table.finalized()) {
      throw finalized();
    }
    List<Snapshot> writes = icebergWrites();
    boolean discard = work.request().lifecycle().toCutover();
    HiveTable definition =
        discard ? table.build().capture().entry().table() : Definitions.holding(table);
    if (work.request().dryRun()) {
      return status
          .get()
          .withSummary(
              "Would restore the Hive table, and %s %s made through Iceberg."
                  .formatted(discard ? "discard" : "keep", Units.count(writes.size(), "commit")))
          .withFindings(discard ? discarded(writes) : List.of());
    }
    boolean rewrite = !discard && (!writes.isEmpty() || strays());
    if (rewrite && table.drift().any()) {
      // A partition is written anew from Iceberg's rows, so those must include Hive's late ones.
      Repair.run(work, table);
      return new Rollback(work, Converted.load(work, table.record()))
          .restore(definition, true, status);
    }
    TableStatus restored = restore(definition, rewrite, status);
    return discard ? restored.withFindings(discarded(writes)) : restored;
  }

  private TableStatus restore(HiveTable definition, boolean rewrite, Supplier<TableStatus> status) {
    MigrationRecord record = table.record();
    Build build = table.build();
    Source source = Source.of(definition);
    String folder = record.home().rollback(Attempts.newId());
    RestoreJob.Result written =
        rewrite
            ? write(definition, folder, source.discoversPartitions())
            : new RestoreJob.Result(List.of(), List.of(), 0, List.of());
    boolean moved =
        !written.replaced().isEmpty() && (!source.partitioned() || source.discoversPartitions());
    Entry original = build.capture().entry();

    String scratch = work.jobs().scratchFolder();
    List<String> pages = new ArrayList<>();
    try {
      restoredPartitions(source, written)
          .pages(page -> pages.add(PartitionPages.write(work.storage(), scratch, page)));
      work.observer().beforeCommit();
      record
          .journal()
          .add(Phase.CONVERTED, "Began to roll back.", standing -> standing.rollingBack(true));
      work.catalog()
          .replacePartitions(
              original,
              () ->
                  pages.stream().map(page -> PartitionPages.read(work.storage(), page)).iterator());
      work.catalog()
          .restore(
              original,
              moved ? Definitions.at(definition, folder) : definition,
              table.metadata().metadataFileLocation());
    } finally {
      Waits.evenIfCancelled(() -> work.storage().delete(scratch));
    }
    finish(record);
    return status
        .get()
        .withSummary(
            written.replaced().isEmpty() && written.written().isEmpty()
                ? "Rolled back to Hive."
                : "Rolled back to Hive, with %s written to %s."
                    .formatted(Units.count(written.rows(), "row"), folder));
  }

  private RestoreJob.Result write(HiveTable definition, String folder, boolean whole) {
    Build build = table.build();
    work.storage().createFolderLike(folder, build.capture().source().location());
    try {
      RestoreJob.Result result =
          work.run(
              new RestoreJob(
                  definition,
                  build.options(),
                  work.declaredTypesRule(),
                  build.mirror(),
                  table.metadata().metadataFileLocation(),
                  folder,
                  whole),
              new Workload(build.plan().partitions(), build.plan().files(), build.plan().bytes()));
      Blocked.unlessAccepted(result.findings(), work.options());
      return result;
    } catch (RuntimeException e) {
      Waits.evenIfCancelled(() -> work.storage().delete(folder));
      throw e;
    }
  }

  private Partitions restoredPartitions(Source source, RestoreJob.Result written) {
    if (!source.partitioned() || source.discoversPartitions()) {
      return Partitions.of(List.of());
    }
    Set<List<String>> taken = new HashSet<>(written.replaced());
    written.written().forEach(folder -> taken.add(folder.values()));
    Layout layout = source.table().layout();
    return pages -> {
      table
          .partitions(false)
          .pages(
              page ->
                  pages.accept(
                      page.stream()
                          .filter(
                              partition ->
                                  !inIcebergsFolder(partition) && taken.add(partition.values()))
                          .map(LatePartitions::registered)
                          .toList()));
      Partitions.of(
              written.written().stream()
                  .map(
                      folder -> new Partition(folder.values(), folder.location(), layout, Map.of()))
                  .toList())
          .pages(pages);
    };
  }

  /**
   * Late files that followed the entry into Iceberg's folder, where Hive's definition does not
   * look.
   */
  private boolean strays() {
    AtomicBoolean found = new AtomicBoolean();
    table
        .partitions(false)
        .pages(page -> found.compareAndSet(false, page.stream().anyMatch(this::inIcebergsFolder)));
    return found.get();
  }

  private boolean inIcebergsFolder(Partition partition) {
    return Locations.within(partition.location(), table.record().home().iceberg());
  }

  /**
   * The commits that are not calve's own imports, newest first. A return to an older snapshot
   * counts as one.
   */
  private List<Snapshot> icebergWrites() {
    TableMetadata metadata = table.metadata();
    List<Snapshot> writes = new ArrayList<>();
    Snapshot current = metadata.currentSnapshot();
    if (current != null) {
      for (Snapshot snapshot : SnapshotUtil.ancestorsOf(current.snapshotId(), metadata::snapshot)) {
        if (!table.isImport(snapshot)) {
          writes.add(snapshot);
        }
      }
      if (writes.isEmpty() && current.sequenceNumber() != metadata.lastSequenceNumber()) {
        writes.add(current);
      }
    }
    return writes;
  }

  private List<Finding> discarded(List<Snapshot> writes) {
    if (writes.isEmpty()) {
      return List.of();
    }
    String listed =
        writes.stream()
            .limit(50)
            .map(
                s ->
                    "%d (%s at %s, %s rows added, %s deleted)"
                        .formatted(
                            s.snapshotId(),
                            s.operation(),
                            Instant.ofEpochMilli(s.timestampMillis()),
                            s.summary().getOrDefault("added-records", "0"),
                            s.summary().getOrDefault("deleted-records", "0")))
            .collect(Collectors.joining(", "));
    return List.of(
        Finding.warning(
            Code.WRITES_DISCARDED,
            "The Hive table lacks %s made through Iceberg: %s."
                .formatted(Units.count(writes.size(), "commit"), listed),
            "To read them, register %s under another name."
                .formatted(table.metadata().metadataFileLocation())));
  }

  /** Restores the definition of a table whose Iceberg metadata is gone. */
  public static void withoutMetadata(
      Work work, MigrationRecord record, Entry entry, Build cutover) {
    Entry original = cutover.capture().entry();
    List<List<Partition>> pages = new ArrayList<>();
    Set<List<String>> taken = new HashSet<>();
    new LatePartitions(
            work.catalog(),
            work.storage(),
            entry.table(),
            record.home(),
            cutover.capture(),
            cutover.capture().at(),
            false)
        .pages(
            page ->
                pages.add(
                    page.stream()
                        .filter(
                            p ->
                                !Locations.within(p.location(), record.home().iceberg())
                                    && taken.add(p.values()))
                        .map(LatePartitions::registered)
                        .toList()));
    record
        .journal()
        .add(
            Phase.CONVERTED,
            "Began to restore the Hive definition, since the Iceberg metadata is lost.",
            standing -> standing.rollingBack(true));
    work.catalog()
        .replacePartitions(original, cutover.capture().source().partitioned() ? pages : List.of());
    work.catalog()
        .restore(original, original.table(), entry.table().properties().get("metadata_location"));
    finish(record);
  }

  /** The last step, which a crash may have left undone. */
  public static void finish(MigrationRecord record) {
    record.journal().add(Phase.ROLLED_BACK, "Rolled back to Hive.", Standing::released);
  }

  public static Blocked finalized() {
    return Blocked.by(
        Code.CANNOT_ROLL_BACK,
        "The table is finalized, so Iceberg may have deleted Hive's files.",
        "Copy its rows into a new Hive table instead.");
  }
}
