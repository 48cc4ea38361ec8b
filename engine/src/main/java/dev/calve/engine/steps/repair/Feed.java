package dev.calve.engine.steps.repair;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.Partition;
import dev.calve.engine.api.Waits;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.record.Attempts;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.InventoryWriter;
import dev.calve.engine.source.Drift;
import dev.calve.engine.source.Ledger;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.convert.Importer;
import dev.calve.engine.steps.convert.LiveCommit;
import dev.calve.storage.InMemoryOperations;
import dev.calve.storage.Storage;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * {@code sync} on a finalized table: names the files that still land in its old folders, or appends
 * them. It needs nothing that Iceberg's maintenance may have deleted.
 */
public record Feed(
    SourceCatalog catalog,
    CommitGate gate,
    Storage storage,
    SparkJobs jobs,
    Clock clock,
    Importer importer) {

  public Outcome run(ConvertedTable table, Request request) {
    if (table.build().capture().entry().table().transactional()) {
      return Outcome.done(
          "Finalized: nothing to do. No Hive writer can commit to it, and other files are ignored.");
    }
    List<Partition> partitions = new ArrayList<>();
    new Watch(catalog, storage).partitions(table, false).each(partitions::add);
    Arrivals found = Arrivals.of(storage, table, Partitions.of(partitions));
    if (!request.lifecycle().afterFinalize()) {
      return ignored(
          Stream.concat(found.fresh().stream(), found.changed().values().stream()).toList());
    }
    List<Finding> findings =
        new ArrayList<>(Finding.accepting(overwrites(found), request.options().accept()));
    boolean held = Finding.anyBlocks(findings);
    List<SourceFile> fresh =
        found.fresh().stream()
            .filter(file -> !held || !found.overwritten().contains(file.partition()))
            .toList();
    Map<UUID, SourceFile> waived = held ? Map.of() : found.changed();
    if (fresh.isEmpty() && waived.isEmpty()) {
      return Outcome.done(held ? findings.get(0).message() : "In sync: nothing to do.", findings);
    }
    if (request.dryRun()) {
      findings.add(
          Finding.warning(
              Code.LATE_FILES,
              "The feed has landed %s that Iceberg does not have yet.".formatted(named(fresh)),
              "Run calve sync --after-finalize."));
      return Outcome.done(
          "Would append %s.".formatted(Units.count(fresh.size(), "file")), findings);
    }
    Build appended = build(table, fresh, request.options());
    Build next = joined(table, appended, partitions, found.copied(), waived);
    commit(table, appended.metadata(storage), next);
    storage.delete(table.record().attempts().output(next.id(), Map.of()).metadataFolder());
    if (!table.build().id().equals(table.cutover().id())) {
      table.record().attempts().replaced(table.build());
    }
    table
        .record()
        .journal()
        .finalized(
            "Appended %s with %s."
                .formatted(
                    Units.count(fresh.size(), "file"),
                    Units.count(appended.evidence().rows(), "row")));
    return new Outcome.Answer(status -> status.adding(findings), false);
  }

  private static Outcome ignored(List<SourceFile> files) {
    String rule = "Finalized: files that land in Hive's folders are ignored";
    return files.isEmpty()
        ? Outcome.done(rule + ". None has so far.")
        : Outcome.done(
            rule + ".",
            List.of(
                Finding.warning(
                    Code.FILES_IGNORED,
                    "The table is finalized, and lacks the rows of %s.".formatted(named(files)),
                    "Run calve sync --after-finalize, or give the table a rule with lateWrites: sync.")));
  }

  private static List<Finding> overwrites(Arrivals found) {
    List<SourceFile> files =
        Stream.concat(found.changed().values().stream(), found.fresh().stream())
            .filter(file -> found.overwritten().contains(file.partition()))
            .toList();
    return files.isEmpty()
        ? List.of()
        : List.of(
            Finding.blocker(
                Code.FEED_OVERWRITTEN,
                "A writer seems to have replaced earlier files with %s. A finalized table only takes appends, which would double rows."
                    .formatted(named(files)),
                "Correct those partitions through Iceberg, and move that writer to Iceberg. Accept FEED_OVERWRITTEN to append the files with new names, and forget the others."));
  }

  private static Drift.Files named(List<SourceFile> files) {
    Drift.Files named = new Drift.Files();
    files.stream().map(SourceFile::location).sorted().forEach(named::add);
    return named;
  }

  /** Builds and verifies a table of the new files alone, with the live table's ids and names. */
  private Build build(ConvertedTable table, List<SourceFile> files, Options options) {
    TableMetadata live = table.metadata();
    Schema schema =
        table
            .convertedSchema(storage)
            .filter(found -> live.specsById().containsKey(0))
            .orElseThrow(
                () ->
                    CalveException.failed(
                        "Iceberg's maintenance has removed the schema or the spec with which %s was converted. Load its new files through Iceberg."
                            .formatted(table.name())));
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    table.build().capture().source().partitionColumns().forEach(key -> spec.identity(key.name()));
    TableMetadata empty =
        TableMetadata.buildFromEmpty(2)
            .assignUUID()
            .setLocation(live.location())
            .setCurrentSchema(schema, live.lastColumnId())
            .setDefaultPartitionSpec(spec.build())
            .setDefaultSortOrder(SortOrder.unsorted())
            .setProperties(
                Map.of(
                    TableProperties.DEFAULT_NAME_MAPPING,
                    live.property(TableProperties.DEFAULT_NAME_MAPPING, "[]")))
            .build();
    String scratch = jobs.scratchFolder();
    try {
      String location = scratch + "/empty.metadata.json";
      TableMetadataParser.overwrite(empty, storage.io().newOutputFile(location));
      Build base = table.build();
      return importer.late(
          table.record(),
          base.with(
              base.id(),
              base.capture(),
              new StagedMetadata(
                  location,
                  0,
                  List.of(),
                  ListingDigest.EMPTY.text(),
                  base.staged().spareColumns(),
                  base.staged().unmappedNames())),
          Partitions.of(
              files.stream()
                  .map(
                      file ->
                          new Partition(file.partition(), file.location(), file.layout(), Map.of()))
                  .toList()),
          options,
          ConvertJob.Stage.FEED);
    } finally {
      Waits.evenIfCancelled(() -> storage.delete(scratch));
    }
  }

  /** The table's next build, whose inventory has every file that was ever taken in. */
  private Build joined(
      ConvertedTable table,
      Build appended,
      List<Partition> partitions,
      List<SourceFile> copied,
      Map<UUID, SourceFile> changed) {
    Attempts attempts = table.record().attempts();
    Build base = table.build();
    InventoryWriter inventory =
        new InventoryWriter(storage, attempts.output(appended.id(), Map.of()).inventoryFolder());
    base.eachSourceFile(
        storage,
        entry ->
            inventory.add(
                new InventoryEntry(
                    changed.getOrDefault(Arrivals.key(entry.file()), entry.file()),
                    entry.shape(),
                    entry.rows(),
                    entry.target(),
                    false)));
    appended.eachSourceFile(storage, inventory::add);
    copied.forEach(file -> inventory.add(new InventoryEntry(file, "", 0, null, false)));
    Build next =
        base.with(
            appended.id(),
            Partitions.of(partitions)
                .capture(
                    storage,
                    attempts.partitionsFolder(appended.id()),
                    base.capture().entry(),
                    clock.instant()),
            inventory.replacing(base.staged()));
    attempts.finish(next);
    return next;
  }

  /** Commits the files and {@code calve.build} together, so that none is appended twice. */
  private void commit(ConvertedTable table, TableMetadata appended, Build next) {
    Iterable<DataFile> added =
        SnapshotChanges.builderFor(
                new BaseTable(new InMemoryOperations(appended, storage.io()), "staged"))
            .build()
            .addedDataFiles();
    LiveCommit.of(
        gate.reopen(table.entry().table()),
        storage.io(),
        (current, drafted) -> {
          if (!table.build().id().equals(current.properties().get(CalveProperties.BUILD))
              || !Ledger.same(table.metadata(), current)) {
            table.record().attempts().discard(next.id());
            throw new CommitFailedException("The table was synced by someone else.");
          }

          AppendFiles append = drafted.newAppend().set(StagedMetadata.SUMMARY_MARK, "true");
          added.forEach(append::appendFile);
          append.commit();
          drafted.updateProperties().set(CalveProperties.BUILD, next.id()).commit();
        });
  }
}
