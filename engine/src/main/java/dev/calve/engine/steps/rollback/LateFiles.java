package dev.calve.engine.steps.rollback;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.projection.Projection;
import dev.calve.core.schema.Source;
import dev.calve.engine.observe.HiveDefinition;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.FileMove;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RollbackClaim;
import dev.calve.engine.record.RollbackPlan;
import dev.calve.engine.source.FolderSet;
import dev.calve.engine.source.LatePartitions;
import dev.calve.engine.source.Listing;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SourceChangedException;
import dev.calve.storage.Storage;
import dev.calve.storage.source.SourceFile;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadataParser;

/** Finds the files that Hive's writers have landed since a rollback was planned. */
record LateFiles(SourceCatalog catalog, Storage storage) {
  /** Throws if the plan's Hive table would leave one out, or read it under other columns. */
  void requireReadable(
      MigrationRecord record, Entry entry, RollbackClaim claim, RollbackPlan plan) {
    Build build = record.attempts().build(plan.build());
    FolderSet readable = readableFolders(build, claim, plan);
    long claimed =
        record.journal().recent().stream()
            .filter(
                step ->
                    Stream.ofNullable(step.state().rollback())
                        .anyMatch(named -> named.id().equals(claim.id())))
            .mapToLong(step -> step.at().toEpochMilli())
            .min()
            .orElseThrow();
    Set<String> own =
        Stream.concat(plan.superseded().stream(), plan.written().stream())
            .map(FileMove::to)
            .collect(Collectors.toSet());
    Listing.each(
        storage,
        build.capture().source(),
        new LatePartitions(
            catalog,
            storage,
            entry.table(),
            record.location(),
            build.capture(),
            record.cutover().orElseThrow().capture().at(),
            false),
        folder -> {
          for (SourceFile file : folder.files()) {
            if (file.modifiedMillis() >= claimed
                && !own.contains(file.location())
                && !readable.holds(file.folder())) {
              throw new SourceChangedException(
                  "%s landed during the rollback.".formatted(file.location()));
            }
          }
        });
  }

  private FolderSet readableFolders(Build build, RollbackClaim claim, RollbackPlan plan) {
    FolderSet folders = new FolderSet();
    if (claim.toCutover()
        || HiveDefinition.holding(
                storage, build, TableMetadataParser.read(storage.io(), claim.metadata()).schema())
            .oldFilesFit()) {
      Source restored = Source.of(plan.definition());
      Projection.find(restored, Instant.now()).map(Projection::root).ifPresent(folders::add);
      if (!restored.registersPartitions()) {
        folders.add(restored.location());
      }
      Partitions.read(storage, plan.partitions())
          .forEach(page -> page.forEach(partition -> folders.add(partition.location())));
    }
    return folders;
  }
}
