package dev.calve.service.reconcile;

import dev.calve.core.CalveException;
import dev.calve.core.policy.Rule;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.store.LastListing;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads tables through the engine, within {@code calve.catalog-calls-per-second}. */
public record TableObserver(Engine engine, PolicyFile policy, RateLimiter limiter, Clock clock) {

  /** Lists a converted table's files. Without options, takes those of the table's rule. */
  public Optional<Observation> observe(TableName table, @Nullable Options options) {
    Rule rule = policy.current().ruleFor(table).orElse(null);
    return observe(table, rule, options == null ? optionsOf(rule) : options, null);
  }

  /** Empty if the catalog has no such table. A {@code recent} listing saves a new one. */
  Optional<Observation> observe(
      TableName table, @Nullable Rule rule, Options options, @Nullable LastListing recent) {
    HiveTable entry =
        unlessMissing(() -> engine.describe(table)).flatMap(found -> found).orElse(null);
    if (entry == null) {
      return Optional.empty();
    }
    if (recent != null) {
      Optional<TableStatus> status =
          unlessMissing(() -> engine.statusWithoutListing(table, options))
              .flatMap(recent::complete);
      if (status.isPresent()) {
        return Optional.of(new Observation(entry, status.get(), rule, recent));
      }
    }
    return status(table, options)
        .map(
            status -> {
              boolean fed =
                  status.phase() == Phase.FINALIZED
                      && rule != null
                      && rule.lateWrites() == Rule.LateWrites.SYNC;
              TableStatus listed = fed ? withFeed(status, options) : status;
              return new Observation(
                  entry, listed, rule, LastListing.of(listed, clock.instant(), fed));
            });
  }

  /** A finalized table's status says nothing of its old folders, and a sync's dry run does. */
  private TableStatus withFeed(TableStatus status, Options options) {
    return status.adding(
        dryRun(
                new Request(status.table(), Action.SYNC, options, true)
                    .withLifecycle(LifecycleOptions.FEED))
            .findings());
  }

  /** Also answers for a dropped table whose migration record remains. */
  Optional<TableStatus> status(TableName table, Options options) {
    return unlessMissing(() -> engine.status(table, options));
  }

  Instant lastWrite(HiveTable entry) {
    return entry.view() ? Instant.EPOCH : limiter.call(() -> engine.lastWrite(entry.name()));
  }

  TableStatus dryRun(Request request) {
    return limiter.call(() -> engine.run(request, ProgressListener.NONE));
  }

  static Options optionsOf(@Nullable Rule rule) {
    return rule == null ? Options.DEFAULTS : rule.options();
  }

  private <T> Optional<T> unlessMissing(Supplier<T> call) {
    try {
      return Optional.of(limiter.call(call));
    } catch (CalveException e) {
      if (e.kind() == CalveException.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
