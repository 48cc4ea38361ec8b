package dev.calve.engine.steps.cutover;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Evidence;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.Sleeper;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.move.Move;
import dev.calve.engine.steps.repair.Repair;
import dev.calve.engine.views.ViewMender;
import dev.calve.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What follows the swap. Any coordinator can do it, also after a crash. */
public record Completion(
    SourceCatalog catalog,
    Storage storage,
    Lister lister,
    Sleeper sleeper,
    Repair repair,
    ViewMender views,
    Move move) {
  private static final int ROUNDS = 3;

  /** Long enough for a writer that saw Hive an instant before the swap to land its file. */
  private static final Duration LANDING = Duration.ofMillis(500);

  public Outcome run(ConvertedTable swapped, Request request) {
    // With a fence delay, the coordinator may have died before the fence.
    ConvertedTable table =
        catalog.fenced(swapped.entry()) ? swapped : repair.restoreGuards(swapped);
    MigrationRecord record = table.record();
    boolean snapshotPending =
        record.journal().state().snapshot() != null
            && (!repair.dropSnapshot(table) || record.journal().snapshotsBuilt() > 1);

    List<Finding> setback = List.of();
    boolean busy = hadAWriter(table.cutover());
    boolean current = false;
    try {
      for (int round = 0; round < ROUNDS && !current; round++) {
        if (busy) {
          sleeper.sleep(LANDING);
        }
        Partitions partitions = new Watch(catalog, storage).partitions(table, true);
        current =
            lister
                .list(table.build().capture().source(), partitions, table.build().plan())
                .matches(table.build());
        if (!current) {
          busy = true;
          repair.takeIn(table, partitions, true, request.options());
          table = table.reloaded(catalog, storage);
        }
      }
    } catch (BlockedException blocked) {
      // The table is Iceberg all the same. Its status shows the late files until a sync.
      setback = blocked.findings();
    }

    // A coordinator that is about to register a snapshot still needs its attempt's files.
    if (!snapshotPending) {
      record.attempts().discardAbandoned(table.build().id());
    }
    // A view may have been created, or another table rolled back, around the swap.
    views.mend(table.name(), record.location(), table.cutover(), Instant.MAX);
    Optional<String> target = Pointer.target(table.entry().table());
    // The build's own target counts too, so that any coordinator finishes the way.
    String wanted = request.options().orTarget(table.cutover().options().target()).target();
    BlockedException refused = null;
    if (target.isEmpty() && wanted != null && request.action() != Action.ROLLBACK) {
      try {
        move.leave(table, wanted);
        target = Optional.of(wanted);
      } catch (BlockedException blocked) {
        refused = blocked;
      }
    }
    Evidence evidence = table.build().evidence();
    record
        .journal()
        .converted(
            "Converted %s with %s."
                .formatted(
                    Units.count(evidence.files(), "file"), Units.count(evidence.rows(), "row")),
            table.cutover().id(),
            target.orElse(null));
    if (refused != null) {
      throw refused;
    }
    if (!setback.isEmpty()) {
      record.journal().stopped(setback, null, table.entry());
    }
    return request.action() == Action.MIGRATE || request.action() == Action.CUTOVER
        ? new Outcome.Answer(UnaryOperator.identity(), !current)
        : new Outcome.Continue(request);
  }

  /** A quick build can fit between two files of a writer, and so need no second round. */
  private static boolean hadAWriter(Build cutover) {
    Instant lastWrite = cutover.plan().lastWrite();
    return cutover.parent() != null
        || (lastWrite != null && lastWrite.isAfter(cutover.capture().at().minus(LANDING)));
  }
}
