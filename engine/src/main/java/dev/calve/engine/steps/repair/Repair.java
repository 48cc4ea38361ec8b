package dev.calve.engine.steps.repair;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.SnapshotTable;
import dev.calve.engine.observe.SuspectCommits;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.source.Drift;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.convert.Importer;
import dev.calve.engine.steps.convert.Replay;
import dev.calve.engine.views.ViewMender;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/**
 * {@code sync} on a converted table: takes in late files, and restores the guards that keep old
 * clients and Iceberg's maintenance off its files.
 */
public record Repair(
    SourceCatalog catalog,
    CommitGate gate,
    Storage storage,
    Clock clock,
    Importer importer,
    ViewMender views) {

  public Outcome run(ConvertedTable table, Request request) {
    Watch watch = new Watch(catalog, storage);
    List<String> done = new ArrayList<>();
    Drift found = watch.drift(table);
    // A table of copies keeps its rows when the old folders are cleared, unless that is asked for.
    Drift drift =
        table.ownsItsFiles() && found.onlyMissing() && !request.lifecycle().dropMissing()
            ? Drift.none()
            : found;
    boolean changed = drift.any();
    List<DataFile> lost = watch.lostOwnFiles(table);
    lost.forEach(file -> drift.missing().add(file.location()));
    if (drift.missing().any() && !request.lifecycle().dropMissing()) {
      throw new BlockedException(List.of(Watch.missing(drift.missing())));
    }
    if (dropSnapshot(table)) {
      done.add("dropped a leftover snapshot");
    }
    if (changed) {
      // The job lists the files again, and may find an overwrite that began since.
      boolean overwrites = drift.replaced().any() || !drift.missing().any();
      done.add(
          takeIn(table, watch.partitions(table, false), overwrites, request.options()).change());
    }
    if (!lost.isEmpty()) {
      DeleteFiles delete = open(table).newDelete();
      lost.forEach(delete::deleteFile);
      delete.commit();
      done.add("forgot " + Units.count(lost.size(), "lost file"));
    }
    if (table.gcEnabled() || !catalog.fenced(table.entry())) {
      restoreGuards(table);
      done.add("restored the table's guards");
    }
    int mended =
        views.mend(table.name(), table.record().location(), table.cutover(), table.convertedAt());
    if (mended > 0) {
      done.add("mended " + Units.count(mended, "view"));
    }
    done.addAll(new SuspectCommits(storage, table).accept(request.options().accept()));
    if (done.isEmpty()) {
      List<Finding> doubled = new SuspectCommits(storage, table).doubling().stream().toList();
      return new Outcome.Answer(
          status -> status.withSummary("In sync: nothing to do.").adding(doubled), false);
    }
    table.record().journal().repaired("Synced: " + String.join("; ", done) + ".");
    table.record().attempts().discardAbandoned(table.reloaded(catalog, storage).build().id());
    return Outcome.done();
  }

  /**
   * Builds and verifies what Hive's writers changed after the swap, and commits it.
   *
   * @param overwrites whether removed files may have been replaced, rather than merely lost
   */
  public Build takeIn(
      ConvertedTable table, Partitions partitions, boolean overwrites, Options options) {
    Build base = table.build();
    Build next =
        importer.late(
            table.record(),
            base,
            partitions,
            options,
            Replay.sameMapping(table.metadata(), base.metadata(storage))
                ? ConvertJob.Stage.LATE
                : ConvertJob.Stage.EVOLVED);
    // A rollback that began meanwhile has put files there that are no Hive writer's.
    table.record().journal().requireCurrent();
    try {
      new Replay(storage, gate.reopen(table.entry().table()), base, next)
          .commit(overwrites, table.metadata());
    } catch (BlockedException blocked) {
      table.record().attempts().discard(next.id());
      throw blocked;
    }
    if (!base.id().equals(table.cutover().id())) {
      table.record().attempts().replaced(base);
    }
    return next;
  }

  /** Sets {@code gc.enabled=false}. Any commit of calve's own also fences the entry again. */
  public ConvertedTable restoreGuards(ConvertedTable table) {
    ConvertedTable now = table.reloaded(catalog, storage);
    if (!now.finalized()) {
      Map<String, String> guards = new HashMap<>(gate.fenceProperties());
      guards.put(TableProperties.GC_ENABLED, "false");
      guards.put(CalveProperties.REFENCED, clock.instant().toString());
      gate.setProperties(now.entry(), guards);
    }
    return now.reloaded(catalog, storage);
  }

  /**
   * Removes the entry of the table's snapshot, if there is one. It shares the Iceberg folder, which
   * some engines delete with a table.
   */
  public boolean dropSnapshot(ConvertedTable table) {
    Optional<HiveTable> snapshot =
        SnapshotTable.entry(
            catalog, table.record(), table.cutover().capture().entry().table().name());
    snapshot.ifPresent(gate::unregister);
    return snapshot.isPresent();
  }

  private Table open(ConvertedTable table) {
    return new BaseTable(
        gate.operations(table.reloaded(catalog, storage).entry().table()), table.name().toString());
  }
}
