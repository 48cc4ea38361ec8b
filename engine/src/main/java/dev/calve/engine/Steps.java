package dev.calve.engine;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.rest.Handover;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Sleeper;
import dev.calve.engine.evolve.Evolver;
import dev.calve.engine.evolve.Rewriter;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.optimize.Optimizer;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.EvolveStep;
import dev.calve.engine.steps.Swap;
import dev.calve.engine.steps.convert.Assessment;
import dev.calve.engine.steps.convert.Importer;
import dev.calve.engine.steps.convert.Preflight;
import dev.calve.engine.steps.convert.Setbacks;
import dev.calve.engine.steps.cutover.Completion;
import dev.calve.engine.steps.cutover.Lister;
import dev.calve.engine.steps.cutover.Migration;
import dev.calve.engine.steps.cutover.WriterWait;
import dev.calve.engine.steps.inspect.Explainer;
import dev.calve.engine.steps.inspect.Reverification;
import dev.calve.engine.steps.mirror.Mirroring;
import dev.calve.engine.steps.move.Destination;
import dev.calve.engine.steps.move.Move;
import dev.calve.engine.steps.optimize.OptimizeStep;
import dev.calve.engine.steps.optimize.Reclamation;
import dev.calve.engine.steps.repair.Feed;
import dev.calve.engine.steps.repair.Reinstatement;
import dev.calve.engine.steps.repair.Repair;
import dev.calve.engine.steps.rollback.Finalization;
import dev.calve.engine.steps.rollback.Rollback;
import dev.calve.engine.steps.rollback.RollbackExecutor;
import dev.calve.engine.steps.rollback.RollbackPlanner;
import dev.calve.engine.steps.rollback.Settlement;
import dev.calve.engine.steps.snapshot.SnapshotSteps;
import dev.calve.engine.views.ViewIndex;
import dev.calve.engine.views.ViewMender;
import dev.calve.engine.views.ViewReport;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Makes one request's steps, each from the things that it uses. */
record Steps(
    SourceCatalog catalog,
    CommitGate gate,
    Handover handover,
    CatalogIndex index,
    ViewIndex views,
    Storage storage,
    SparkJobs jobs,
    Clock clock,
    Sleeper sleeper,
    Map<String, String> conf,
    ProgressListener listener) {

  Assessment assessment() {
    return new Assessment(catalog, storage, jobs, clock, listener, preflight(), viewReport());
  }

  Explainer explainer() {
    return new Explainer(catalog, storage, jobs, listener);
  }

  Reverification reverification() {
    return new Reverification(catalog, storage, jobs, listener);
  }

  SnapshotSteps snapshots() {
    return new SnapshotSteps(
        catalog, gate, storage, preflight(), importer(), evolver(), destination());
  }

  Migration migration() {
    WriterWait writers =
        new WriterWait(
            catalog,
            storage,
            lister(),
            clock,
            sleeper,
            listener,
            CalveSettings.STAGING_QUIET.in(conf),
            CalveSettings.STAGING_WAIT.in(conf));
    return new Migration(
        catalog, storage, preflight(), importer(), snapshots(), writers, swap(), destination());
  }

  Completion completion() {
    return new Completion(catalog, storage, lister(), sleeper, repair(), viewMender(), move());
  }

  EvolveStep evolution(Consumer<UnaryOperator<TableStatus>> announce) {
    return new EvolveStep(gate, storage, watch(), evolver(), viewReport(), announce);
  }

  Repair repair() {
    return new Repair(catalog, gate, storage, clock, importer(), viewMender());
  }

  Feed feed() {
    return new Feed(catalog, gate, storage, jobs, clock, importer());
  }

  Reinstatement reinstatement() {
    return new Reinstatement(catalog, gate, index, storage, swap());
  }

  Rollback rollback() {
    return new Rollback(
        catalog,
        gate,
        storage,
        repair(),
        rewriter(),
        rollbackExecutor(),
        new RollbackPlanner.Tools(catalog, gate, index, storage, jobs, listener));
  }

  RollbackExecutor rollbackExecutor() {
    return new RollbackExecutor(catalog, gate, index, storage, clock, viewMender());
  }

  Settlement settlement() {
    return new Settlement(catalog, gate, index, storage);
  }

  Finalization finalization() {
    return new Finalization(catalog, gate, index, storage, clock, repair());
  }

  Mirroring mirroring() {
    return new Mirroring(catalog, gate, storage, jobs, clock, listener);
  }

  OptimizeStep optimization() {
    return new OptimizeStep(
        gate, storage, watch(), new Optimizer(jobs, rewriter(), clock, listener));
  }

  Reclamation reclamation() {
    return new Reclamation(catalog, gate, index, storage);
  }

  Move move() {
    return new Move(catalog, gate, handover, storage, destination(), rewriter());
  }

  private Destination destination() {
    return new Destination(handover, storage);
  }

  Setbacks setbacks() {
    return new Setbacks(storage);
  }

  private ViewReport viewReport() {
    return new ViewReport(views, storage);
  }

  private ViewMender viewMender() {
    return new ViewMender(views, gate, storage);
  }

  private Lister lister() {
    return new Lister(storage, jobs, listener, CalveSettings.LIST_ON_SPARK_FILES.in(conf));
  }

  private Watch watch() {
    return new Watch(catalog, storage);
  }

  private Preflight preflight() {
    return new Preflight(catalog, index, storage, jobs, destination());
  }

  private Importer importer() {
    return new Importer(
        catalog, storage, jobs, clock, listener, CalveSettings.IMPORT_BATCH_PARTITIONS.in(conf));
  }

  private Swap swap() {
    return new Swap(gate, storage, viewMender());
  }

  private Evolver evolver() {
    return new Evolver(jobs, rewriter(), clock);
  }

  private Rewriter rewriter() {
    return new Rewriter(jobs, conf, listener);
  }
}
