package dev.calve.service.reconcile;

import dev.calve.core.CalveException;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.store.Assessment;
import dev.calve.service.store.Freshness;
import dev.calve.service.store.Hint;
import dev.calve.service.store.Stores;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Assesses the tables that are new or have changed, one at a time, while no job wants Spark. */
public record Assessor(Stores stores, Engine engine, PolicyFile policy, Duration maxAge) {
  private static final Logger LOG = LoggerFactory.getLogger(Assessor.class);
  private static final Duration AFTER_FAILURE = Duration.ofHours(1);
  private static final Duration AFTER_OUTAGE = Duration.ofMinutes(1);

  /** Assesses one table, if one is due. */
  public void assessNext() {
    if (!stores.limits().pauseState().paused() && stores.tasks().idle()) {
      stores.freshness().claim(AFTER_FAILURE).ifPresent(this::assess);
    }
  }

  private void assess(Freshness.Claim claim) {
    TableName table = claim.table();
    Options options = TableObserver.optionsOf(policy.current().ruleFor(table).orElse(null));
    Assessment found;
    try {
      TableStatus result =
          engine.run(Request.of(table, Action.ASSESS, options), ProgressListener.NONE);
      found = Assessment.of(result, stores.clock().instant());
    } catch (RuntimeException e) {
      CalveException.Kind kind = e instanceof CalveException known ? known.kind() : null;
      if (Thread.interrupted() || kind == CalveException.Kind.UNAVAILABLE) {
        // That says nothing about the table. The loop logs an outage once.
        stores.freshness().release(claim, AFTER_OUTAGE);
        throw e;
      }
      if (kind == CalveException.Kind.NOT_FOUND) {
        stores.reconcileQueue().mark(Map.of(table, Hint.SWEPT));
        return;
      }
      LOG.debug("{} could not be assessed", table, e);
      found = Assessment.failure(CalveException.describe(e), stores.clock().instant());
    }
    stores.tables().saveAssessment(table, found);
    stores.freshness().release(claim, found.failed() ? AFTER_FAILURE : maxAge);
  }
}
