package dev.calve.service.reconcile;

import dev.calve.core.finding.Code;
import dev.calve.core.policy.Policy;
import dev.calve.core.policy.Rule;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.store.Hint;
import dev.calve.service.store.LastListing;
import dev.calve.service.store.Leases.Lease;
import dev.calve.service.store.RequestStore;
import dev.calve.service.store.Stores;
import dev.calve.service.store.TableStore.StoredTable;
import dev.calve.service.store.Task;
import dev.calve.service.store.TaskQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Observes a table, asks the policy, stores the status, and queues the work that is needed. */
public record Reconciler(
    Stores stores, TableObserver observer, PolicyFile policyFile, ServiceSettings settings) {

  /** Runs for each due table, and again when the policy's task for it starts. */
  public ReconcileResult reconcile(TableName table, Hint hint, Lease lease) {
    return reconcile(table, hint, lease, stores.tables().lastListing(table).orElse(null));
  }

  private ReconcileResult reconcile(
      TableName table, Hint hint, Lease lease, @Nullable LastListing previous) {
    Policy policy = policyFile.current();
    Rule rule = policy.ruleFor(table).orElse(null);
    Options options = TableObserver.optionsOf(rule);
    StoredTable stored = stores.tables().find(table).orElse(null);
    LastListing recent = ifRecent(previous, hint, rule);
    Observation seen = observer.observe(table, rule, options, recent).orElse(null);
    String owner =
        seen != null ? seen.entry().owner() : stored != null ? stored.read().owner() : null;
    boolean addressed =
        !settings.addresses(policy, table, Objects.requireNonNullElse(owner, "")).isEmpty();
    Instant now = stores.clock().instant();
    Countdown countdown = new Countdown(stores, table, seen, addressed, now);
    ReconcileResult result;
    if (seen == null) {
      // A converted table whose entry was dropped keeps a status while it can be restored.
      boolean restorable = stored != null && stored.read().canRollBack();
      TableStatus status = restorable ? observer.status(table, options).orElse(null) : null;
      result = new ReconcileResult(status, null, null, null, status != null, null);
    } else {
      stores.clients().saveFolder(seen.entry());
      Integer limit = rule == null ? null : policy.maxCutoversPerDay();
      result =
          new PolicyEvaluator(
                  seen,
                  stored,
                  countdown.standing(seen),
                  now,
                  () -> observer.lastWrite(seen.entry()),
                  observer::dryRun)
              .evaluate(policy, hint, stores.limits().nextCutover(limit).orElse(null));
    }
    if (recent != null
        && result.work() != null
        && result.work().request().action() == Action.FINALIZE) {
      // There is no way back from this, so it never rests on an earlier listing.
      return reconcile(table, hint, lease, null);
    }
    LastListing listing = seen == null ? null : seen.lastListing();
    lease.fenced(
        () -> {
          if (!Objects.equals(listing, previous)) {
            stores.tables().saveLastListing(table, listing);
          }
          store(table, hint, seen, result);
          countdown.store(result);
        });
    return result;
  }

  /** Null if the files are due to be listed. An event that comes sooner books the next listing. */
  private @Nullable LastListing ifRecent(
      @Nullable LastListing last, Hint hint, @Nullable Rule rule) {
    if (last == null) {
      return null;
    }
    boolean event = hint.fromEvent() || last.next() != null;
    boolean syncs = rule != null && rule.lateWrites() == Rule.LateWrites.SYNC;
    boolean urgent = event || syncs || !last.findings().isEmpty();
    Duration interval =
        settings.get(
            urgent ? CalveSettings.WATCH_EVENT_INTERVAL : CalveSettings.WATCH_SWEEP_INTERVAL);
    Instant due = last.at().plus(event ? interval : Collections.max(List.of(interval, round())));
    return due.isAfter(stores.clock().instant())
        ? new LastListing(
            last.at(), last.sequence(), last.files(), last.findings(), event ? due : null)
        : null;
  }

  /** How long the budget takes to list every converted table once. */
  private Duration round() {
    return Duration.ofHours(1)
        .multipliedBy(stores.tables().watchedFiles())
        .dividedBy(settings.get(CalveSettings.WATCH_FILES_PER_HOUR));
  }

  private void store(
      TableName table, Hint hint, @Nullable Observation seen, ReconcileResult result) {
    List<Task> open = stores.tasks().open(table);
    TableStatus status = result.status();
    if (result.work() != null) {
      // The task reconciles again when it starts, and must not count as a repeat then.
      stores.tables().saveAttempt(table, "", Instant.EPOCH);
    }
    if (status != null && open.stream().anyMatch(Task::ownsStatus)) {
      return;
    }
    if (status == null) {
      stores.tables().find(table).ifPresent(last -> stores.tables().markDropped(last.read()));
    } else {
      if (status.phase() == Phase.HIVE && open.stream().anyMatch(stores.requests()::converts)) {
        status = status.withPhase(Phase.QUEUED).withSummary(RequestStore.WAITING);
      }
      stores
          .tables()
          .save(status, seen == null ? "" : seen.basis(), seen == null ? 0 : seen.catalogBytes());
    }
    if (seen == null) {
      stores.freshness().forget(table);
    } else {
      stores.freshness().seen(table, seen.definition());
    }
    if (result.lastWrite() != null) {
      stores.tables().saveLastWrite(table, result.lastWrite());
    }
    if (!result.alarm()) {
      stores.limits().clearAlarm(table);
    } else if (stores.limits().cutOverHere(table)
        || (seen != null && seen.has(Code.ROLLBACK_UNFINISHED))) {
      stores.limits().raiseAlarm(table);
    }
    if (result.work() == null) {
      stores.tasks().withdraw(table);
    } else if (open.isEmpty()) {
      TaskQueue.Priority priority =
          hint.fromEvent() ? TaskQueue.Priority.EVENT : TaskQueue.Priority.SWEEP;
      stores.tasks().add(null, List.of(table), result.work().request().action().label(), priority);
    }
  }

  /** Reads the catalog and the files now, and queues the table if its stored status is outdated. */
  public Optional<TableStatus> refresh(TableName table) {
    TableStatus stored = stores.search().find(table).orElse(null);
    Observation seen = observer.observe(table, null).orElse(null);
    if (seen == null) {
      if (stored != null) {
        stores.reconcileQueue().mark(Map.of(table, Hint.CHANGED));
      }
      return Optional.empty();
    }
    stores.tables().saveLastListing(table, seen.lastListing());
    boolean current =
        !stores.tasks().open(table).isEmpty()
            || stores
                .tables()
                .find(table)
                .filter(row -> row.basis().equals(seen.basis()))
                .isPresent();
    if (stored != null && current) {
      stores.freshness().seen(table, seen.definition());
      return Optional.of(stored);
    }
    stores.reconcileQueue().mark(Map.of(table, Hint.SWEPT));
    return Optional.of(
        stored == null
            ? seen.status()
            : seen.status().withHistory(stored.sequence(), stored.updatedAt(), stored.history()));
  }
}
