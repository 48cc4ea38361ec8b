package dev.calve.engine.steps;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import java.util.List;
import java.util.function.UnaryOperator;

/** How a step ends, unless it is blocked or fails. */
public sealed interface Outcome {
  /** The table is in another state now, from which this request goes on. */
  record Continue(Request request) implements Outcome {}

  /**
   * The request is done.
   *
   * @param details what the step adds to the table's status
   * @param list whether the status needs a listing of the table's files
   */
  record Answer(UnaryOperator<TableStatus> details, boolean list) implements Outcome {}

  static Outcome done() {
    return new Answer(UnaryOperator.identity(), true);
  }

  static Outcome done(String summary, List<Finding> findings) {
    return new Answer(status -> status.withSummary(summary).adding(findings), true);
  }

  static Outcome done(String summary) {
    return done(summary, List.of());
  }
}
