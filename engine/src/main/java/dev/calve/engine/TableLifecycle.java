package dev.calve.engine;

import dev.calve.core.CalveException;
import dev.calve.core.lifecycle.Next;
import dev.calve.core.lifecycle.Operation;
import dev.calve.core.lifecycle.TableState;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Advice;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.StatusReader;
import dev.calve.engine.observe.TableReader;
import dev.calve.engine.spark.SourceChangedException;
import dev.calve.engine.steps.Outcome;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * A table's whole way: observe its state, let the state decide, apply a step, and observe again
 * until the request has its answer.
 */
record TableLifecycle(
    TableReader reader, StatusReader statuses, Steps steps, ProgressListener listener) {
  /** How often a request starts over because a writer or another coordinator changed the table. */
  private static final int RESTARTS = 4;

  /** Far more steps than any request needs, unless someone undoes each. */
  private static final int TURNS = 20;

  /** The request that converts a table is the last to give the advice for its conversion. */
  TableStatus run(Request request) {
    Observed first = observe(request);
    boolean converted =
        first.foundConversion().isPresent() && !(first.state() instanceof TableState.Swapped);
    TableStatus answer = run(request, first);
    return converted ? Advice.withoutOutdated(answer) : answer;
  }

  private TableStatus run(Request asked, Observed first) {
    Request request = asked;
    int restarts = 0;
    for (int turn = 0; turn < TURNS; turn++) {
      Observed table = turn == 0 ? first : observe(request);
      Next next = table.state().next(request);
      if (next instanceof Next.Done done) {
        TableStatus status = statuses.read(table);
        return done.summary() == null ? status : status.withSummary(done.summary());
      }
      if (next instanceof Next.Refuse refuse) {
        return refused(table, request, new BlockedException(List.of(refuse.blocker())));
      }
      if (!(next instanceof Next.Run run)) {
        throw Observed.noSuchTable(request.table());
      }
      try {
        Outcome outcome = apply(run.operation(), table, request);
        if (outcome instanceof Outcome.Answer answer) {
          boolean changed = run.operation().writes() && !request.dryRun();
          return report(changed ? observe(request) : table, answer);
        }
        request = ((Outcome.Continue) outcome).request();
      } catch (CommitStateUnknownException unknown) {
        throw CalveException.unavailable(
            "The catalog did not say whether it changed %s. The table is readable either way; ask again to finish."
                .formatted(request.table()),
            unknown);
      } catch (RuntimeException stopped) {
        if (overtaken(stopped, table)) {
          if (++restarts > RESTARTS) {
            throw CalveException.unavailable(
                "%s keeps changing: %s".formatted(request.table(), stopped.getMessage()), stopped);
          }
          continue;
        }
        steps.setbacks().note(run.operation(), table, stopped);
        if (stopped instanceof BlockedException blocked) {
          return refused(observe(request), request, blocked);
        }
        throw stopped;
      }
    }
    throw CalveException.unavailable("%s keeps changing.".formatted(request.table()), null);
  }

  private Observed observe(Request request) {
    return reader.read(request.table(), request.options());
  }

  private Outcome apply(Operation operation, Observed table, Request request) {
    return switch (operation) {
      case ASSESS -> steps.assessment().run(table, request);
      case EXPLAIN -> steps.explainer().run(table, request);
      case VERIFY -> steps.reverification().run(table, request);
      case CREATE_SNAPSHOT -> steps.snapshots().create(announced(operation, table), request);
      case SYNC_SNAPSHOT -> steps.snapshots().sync(table, request);
      case CONVERT -> steps.migration().run(announced(operation, table), request);
      case COMPLETE_CUTOVER -> steps.completion().run(table.converted(), request);
      case EVOLVE ->
          steps.evolution(summary -> announce(operation, table, summary)).run(table, request);
      case REPAIR -> steps.repair().run(table.converted(), request);
      case FEED -> steps.feed().run(table.converted(), request);
      case REINSTATE -> steps.reinstatement().run(table, request);
      case ROLL_BACK -> steps.rollback().run(table.converted(), request);
      case FINISH_ROLLBACK -> steps.rollbackExecutor().finish(table.record(), table.entry());
      case UNDO_ROLLBACK -> steps.rollbackExecutor().undo(table.converted(), request);
      case JOURNAL_ROLLBACK -> steps.rollbackExecutor().journal(table.record(), request);
      case RESTORE_DEFINITION -> steps.rollback().withoutMetadata(table, request);
      case SETTLE -> steps.settlement().run(table, request);
      case FINALIZE -> steps.finalization().run(table.converted(), request);
      case MOVE -> steps.move().run(table.converted(), request);
      case FINISH_MOVE -> steps.move().finish(table, request);
      case OPTIMIZE -> steps.optimization().run(table, request);
      case RECLAIM -> steps.reclamation().run(table.converted(), request);
      case MIRROR -> steps.mirroring().run(table.converted(), request);
    };
  }

  /**
   * Whether a step stopped because someone else changed the table. A coordinator that wins the
   * cut-over deletes the loser's files, so any failure may mean that.
   */
  private boolean overtaken(RuntimeException stopped, Observed table) {
    if (stopped instanceof CommitFailedException || stopped instanceof SourceChangedException) {
      return true;
    }
    boolean suspect =
        !(stopped instanceof CalveException failure)
            || failure.kind() == CalveException.Kind.FAILED;
    return suspect && !Thread.currentThread().isInterrupted() && reader.replaced(table);
  }

  private Observed announced(Operation operation, Observed table) {
    announce(operation, table, UnaryOperator.identity());
    return table;
  }

  private void announce(Operation operation, Observed table, UnaryOperator<TableStatus> details) {
    listener.phase(details.apply(statuses.during(operation, table)));
  }

  private TableStatus report(Observed table, Outcome.Answer answer) {
    return answer
        .details()
        .apply(answer.list() ? statuses.read(table) : statuses.withoutListing(table));
  }

  private TableStatus refused(Observed table, Request request, BlockedException blocked) {
    TableStatus status = statuses.read(table);
    // A Hive table's earlier findings are outdated; the alarms of an Iceberg side are not.
    boolean outdated =
        request.action() != Action.EVOLVE
            && table.state().phaseWhenRefused(request.action()) == Phase.BLOCKED;
    return blocked
        .explain(outdated ? status.withFindings(List.of()) : status)
        .withPhase(table.state().phaseWhenRefused(request.action()))
        .withSummary(blocked.getMessage());
  }
}
