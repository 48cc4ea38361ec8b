package dev.calve.engine.steps.rollback;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.PartitionRows;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.Waits;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.FileMove;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RecordLocation;
import dev.calve.engine.record.RollbackClaim;
import dev.calve.engine.record.RollbackPlan;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SourceChangedException;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.views.ViewMender;
import dev.calve.storage.Storage;
import dev.calve.storage.source.ConcurrentRequests;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Carries out or undoes the rollback that the journal names. Files and partitions are put in place
 * while the entry is still Iceberg and fenced, so that Hive's readers never see a part of them.
 */
public record RollbackExecutor(
    SourceCatalog catalog,
    CommitGate gate,
    CatalogIndex index,
    Storage storage,
    Clock clock,
    ViewMender views) {
  /** How many files are moved between two looks at the catalog entry. */
  private static final int BATCH = 200;

  /** How often an undo tries its catalog writes between another writer's commits. */
  private static final int TRIES = 20;

  private static final String SPARE = ".spare";

  public Outcome finish(MigrationRecord record, Entry entry) {
    return finishUnlessOvertaken(record, entry)
        .orElseThrow(
            () ->
                new CommitFailedException(
                    "%s was written to during the rollback.", entry.table().name()));
  }

  /** Empty if a writer changed the table, and the rollback was undone. */
  Optional<Outcome> finishUnlessOvertaken(MigrationRecord record, Entry entry) {
    RollbackClaim claim = requireNonNull(record.journal().state().rollback());
    RollbackPlan plan = record.rollbacks().read(claim.id());
    try {
      putInPlace(record, entry, claim, plan);
    } catch (CommitFailedException | CalveException stopped) {
      if (undoAfter(stopped, record, entry, claim)) {
        return Optional.empty();
      }
      throw stopped;
    }
    List<Finding> viewsLeft = views.restore(record.location());
    try {
      noteRolledBack(record);
    } catch (CommitFailedException ignored) {
      // Another coordinator has journaled it. Starting over could roll back a later conversion.
    }
    return Optional.of(Outcome.done(plan.summary(), plan.withFindings(viewsLeft).findings()));
  }

  private void putInPlace(
      MigrationRecord record, Entry entry, RollbackClaim claim, RollbackPlan plan) {
    TableName name = entry.table().name();
    Build cutover = record.cutover().orElseThrow();
    List<FileMove> hives =
        plan.superseded().stream().filter(file -> !inIcebergsFolder(record, file)).toList();
    keepSpareCopies(hives);
    for (List<FileMove> moves : List.of(hives, plan.written())) {
      for (List<FileMove> batch : PartitionRows.batches(moves, BATCH)) {
        if (!current(name, claim)) {
          throw new CommitFailedException("%s was written to during the rollback.", name);
        }
        ConcurrentRequests.map(batch.iterator(), FileMove::from, this::move)
            .forEachRemaining(moved -> {});
      }
    }
    plan.emptied().forEach(storage::deleteIfEmpty);
    // Glue may not list a projected table's rows until it has its keys again.
    if (!Source.of(plan.definition()).projected() || !plan.partitions().isEmpty()) {
      gate.replacePartitions(
          entry, cutover.capture().entry(), Partitions.read(storage, plan.partitions()));
    }

    new LateFiles(catalog, storage).requireReadable(record, entry, claim, plan);
    HiveTable definition = plan.definition().named(name);
    if (!record.location().isFor(name)) {
      // The Hive table's record will be looked for under its new name. It must say that it was
      // rolled back, or a policy would convert it again.
      RecordLocation.of(definition, cutover.options())
          .map(location -> MigrationRecord.at(storage, location, clock).journal())
          .filter(journal -> journal.state().cutover() == null)
          .ifPresent(journal -> journal.arrived(plan.summary()));
    }
    if (!name.equals(claim.readyAs())) {
      record
          .journal()
          .rollingBack(
              "Put the Hive table's files and partitions in place.",
              new RollbackClaim(claim.id(), claim.metadata(), claim.toCutover(), name));
    }
    gate.rollBack(entry, cutover.capture().entry(), definition);
  }

  /** Hive never looks there, and a slow sync may still commit such a file, so it is moved last. */
  private static boolean inIcebergsFolder(MigrationRecord record, FileMove file) {
    return Locations.within(file.from(), record.location().iceberg());
  }

  /**
   * On S3 a file that lies in both places is being moved by someone who may only be slow. Their
   * delete could come after an undo has returned the file, so it gets a copy that nobody removes.
   */
  private void keepSpareCopies(List<FileMove> moves) {
    ConcurrentRequests.map(
            moves.iterator(),
            FileMove::from,
            file -> {
              if (storage.stat(file.to()).isPresent() && file.waiting(storage)) {
                storage.copy(file.to(), file.to() + SPARE);
              }
              return file;
            })
        .forEachRemaining(checked -> {});
  }

  private FileMove move(FileMove move) {
    if (!(move.waiting(storage) && storage.move(move.from(), move.to()))
        && storage.stat(move.to()).isEmpty()) {
      throw new SourceChangedException(
          "%s was deleted or replaced during the rollback.".formatted(move.from()));
    }
    return move;
  }

  private boolean current(TableName name, RollbackClaim claim) {
    return catalog
        .find(name)
        .filter(now -> Pointer.at(now.table().properties(), claim.metadata()))
        .isPresent();
  }

  /**
   * Undoes a plan that cannot be finished, and says whether a new one may do better. After an
   * outage the plan stays, to be finished later.
   */
  private boolean undoAfter(
      RuntimeException stopped, MigrationRecord record, Entry entry, RollbackClaim claim) {
    if (record.rollbacks().undone(claim.id())) {
      // Whoever undid it may have missed the files that were moved since.
      RollbackPlan plan = putBack(record, claim);
      stillConverted(entry.table().name(), entry)
          .or(() -> index.ownerOf(record).flatMap(renamed -> stillConverted(renamed, entry)))
          .ifPresent(
              now -> {
                Set<String> taken = supersededSince(record.location(), claim);
                plan.superseded().stream()
                    .filter(
                        file ->
                            !taken.contains(file.from())
                                && storage.stat(file.to() + SPARE).isPresent())
                    .forEach(file -> storage.copy(file.to() + SPARE, file.from()));
                noteReturned(ConvertedTable.load(storage, record, now), plan);
              });
      return false;
    }
    Optional<Entry> now = stillConverted(entry.table().name(), entry);
    boolean overtaken =
        stopped instanceof SourceChangedException
            || now.filter(found -> !Pointer.at(found.table().properties(), claim.metadata()))
                .isPresent();
    boolean failed =
        stopped instanceof CalveException failure && failure.kind() == CalveException.Kind.FAILED;
    if (now.isEmpty()
        || !(overtaken || failed)
        || !claim
            .id()
            .equals(
                Optional.ofNullable(record.journal().state().rollback())
                    .map(RollbackClaim::id)
                    .orElse(null))) {
      return false;
    }
    Waits.evenIfCancelled(() -> undo(ConvertedTable.load(storage, record, now.get())));
    return overtaken;
  }

  private Optional<Entry> stillConverted(TableName name, Entry entry) {
    return catalog
        .find(name)
        .filter(
            found ->
                CalveProperties.converted(found.table())
                    && found.table().properties().containsKey(Pointer.CURRENT)
                    && storage.stat(CalveProperties.metadataLocation(found.table())).isPresent()
                    && Objects.equals(
                        entry.table().properties().get(CalveProperties.CUTOVER),
                        found.table().properties().get(CalveProperties.CUTOVER)));
  }

  private void noteReturned(ConvertedTable table, RollbackPlan plan) {
    Build amended = ReturnedFiles.amend(storage, table.record(), table.build(), plan.superseded());
    if (!amended.equals(table.build())) {
      gate.setProperties(table.entry(), Map.of(CalveProperties.BUILD, amended.id()));
    }
  }

  public Outcome undo(ConvertedTable table, Request request) {
    undo(table);
    return new Outcome.Continue(request);
  }

  private void undo(ConvertedTable table) {
    MigrationRecord record = table.record();
    RollbackClaim claim = requireNonNull(record.journal().state().rollback());
    if (Pointer.at(table.entry().table().properties(), claim.metadata())) {
      // After this commit no coordinator can finish the plan any more.
      gate.setProperties(
          table.entry(), Map.of(CalveProperties.REFENCED, clock.instant().toString()));
    }
    RollbackPlan plan = putBack(record, claim);
    Build build = ReturnedFiles.amend(storage, record, table.build(), plan.superseded());
    for (int tries = 1; ; tries++) {
      ConvertedTable now = table.reloaded(catalog, storage);
      record.journal().requireCurrent();
      try {
        gate.replacePartitions(
            now.entry(),
            build.capture().entry(),
            Partitions.read(storage, plan.partitionsBefore()));
        // On Glue this also removes the partition keys, which the entry needed for its rows.
        gate.setProperties(
            now.entry(),
            Map.of(
                CalveProperties.REFENCED,
                clock.instant().toString(),
                CalveProperties.BUILD,
                now.build().id().equals(table.build().id()) ? build.id() : now.build().id()));
        break;
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
      }
    }
    record.journal().rollingBack("Undid a rollback that had not finished.", null);
  }

  /**
   * Takes the new files of the journal's plan out of Hive's folders, and returns the superseded
   * ones.
   */
  void putBack(MigrationRecord record) {
    putBack(record, requireNonNull(record.journal().state().rollback()));
  }

  private RollbackPlan putBack(MigrationRecord record, RollbackClaim claim) {
    RollbackPlan plan = record.rollbacks().read(claim.id());
    record.rollbacks().markUndone(claim.id());
    storage.delete(record.location().rollbackStaging(claim.id()));
    plan.written().forEach(file -> storage.delete(file.to()));
    storage.delete(record.location().rollback(claim.id()));
    Set<String> known = new HashSet<>();
    Partitions.of(storage, record.attempts().build(plan.build()).capture())
        .each(partition -> known.add(Locations.canonical(partition.location())));
    plan.written().stream()
        .map(file -> file.to().substring(0, file.to().lastIndexOf('/')))
        .distinct()
        .filter(folder -> !known.contains(Locations.canonical(folder)))
        // A base that held only a checksum file would still hide its partition's rows.
        .forEach(plan.definition().transactional() ? storage::delete : storage::deleteIfEmpty);
    Set<String> taken = supersededSince(record.location(), claim);
    ConcurrentRequests.map(
            plan.superseded().iterator(),
            FileMove::from,
            file ->
                !taken.contains(file.from())
                    && storage.stat(file.from()).isEmpty()
                    && storage.move(file.to(), file.from()))
        .forEachRemaining(moved -> {});
    return plan;
  }

  /**
   * The files that later plans have moved aside. A slow coordinator must not return those from the
   * copies that a broken-off move left on S3.
   */
  private Set<String> supersededSince(RecordLocation location, RollbackClaim claim) {
    MigrationRecord now = MigrationRecord.at(storage, location, clock);
    return now.journal().recent().stream()
        .flatMap(entry -> Stream.ofNullable(entry.state().rollback()))
        .map(RollbackClaim::id)
        .distinct()
        .dropWhile(id -> !id.equals(claim.id()))
        .filter(id -> !now.rollbacks().undone(id))
        .flatMap(id -> now.rollbacks().read(id).superseded().stream())
        .filter(file -> storage.stat(file.to()).isPresent())
        .map(FileMove::from)
        .collect(Collectors.toSet());
  }

  public Outcome journal(MigrationRecord record, Request request) {
    views.restore(record.location());
    noteRolledBack(record);
    return new Outcome.Continue(request);
  }

  private void noteRolledBack(MigrationRecord record) {
    RollbackClaim claim = record.journal().state().rollback();
    if (claim == null) {
      // A rollback of format 1, which left its partitions outside their folders.
      record.journal().rolledBack("Rolled back to Hive.", false);
      return;
    }
    RollbackPlan plan = record.rollbacks().read(claim.id());
    plan.superseded().stream()
        .filter(file -> inIcebergsFolder(record, file) && file.waiting(storage))
        .forEach(file -> storage.move(file.from(), file.to()));
    storage.delete(record.location().rollbackStaging(claim.id()));
    TableName name = requireNonNull(claim.readyAs());
    if (record.location().isFor(name)) {
      record.journal().rolledBack(plan.summary(), plan.settled());
    } else {
      record.journal().leftAs(name);
    }
  }
}
