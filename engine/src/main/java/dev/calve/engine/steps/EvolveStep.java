package dev.calve.engine.steps;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.evolve.Evolver;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.HiveDefinition;
import dev.calve.engine.observe.HiveKeys;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.views.ViewReport;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;

/**
 * An evolution, with what a converted table adds to it.
 *
 * @param announce is told when the changes begin
 */
public record EvolveStep(
    CommitGate gate,
    Storage storage,
    Watch watch,
    Evolver evolver,
    ViewReport views,
    Consumer<UnaryOperator<TableStatus>> announce) {

  public Outcome run(Observed table, Request request) {
    Optional<ConvertedTable> watched = table.foundConversion().filter(found -> !found.finalized());
    Evolver.Result result =
        evolver.run(
            gate.operations(table.entry().table()),
            request,
            new Evolver.Conditions() {
              /** A rewrite would hide late or missing files from a sync, so those come first. */
              @Override
              public List<Finding> blockers() {
                return watched.stream()
                    .flatMap(found -> watch.findings(found).stream())
                    .filter(Finding::blocks)
                    .toList();
              }

              @Override
              public List<Finding> warnings(TableMetadata base, TableMetadata target) {
                List<Finding> warnings = new ArrayList<>();
                table
                    .foundConversion()
                    .flatMap(
                        found -> HiveKeys.outsideSpec(target, found.build().capture().source()))
                    .ifPresent(warnings::add);
                watched
                    .flatMap(
                        found -> HiveDefinition.obstacle(storage, found.build(), target.schema()))
                    .map(
                        obstacle ->
                            Finding.warning(
                                obstacle.code(),
                                obstacle.message()
                                    + " With these columns, a rollback cannot keep Iceberg's writes.",
                                obstacle.remedy()))
                    .ifPresent(warnings::add);
                views
                    .evolving(table.name(), base.schema(), target.schema())
                    .ifPresent(warnings::add);
                return warnings;
              }

              @Override
              public void starting(Evolver.Result planned) {
                announce.accept(planned::describe);
              }
            });
    // The service asks for a dry run at each sweep, and that must not list the table each time.
    return new Outcome.Answer(result::describe, !request.dryRun());
  }
}
