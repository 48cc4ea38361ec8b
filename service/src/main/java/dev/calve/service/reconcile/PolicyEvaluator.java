package dev.calve.service.reconcile;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Decision;
import dev.calve.core.policy.Policy;
import dev.calve.core.policy.Rule;
import dev.calve.core.policy.Standing;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Request;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.service.store.Hint;
import dev.calve.service.store.TableStore.StoredTable;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides one table's status and work. It has no database, catalog or clock. For one use. */
final class PolicyEvaluator {
  private static final Set<Phase> IN_PROGRESS =
      Set.of(Phase.QUEUED, Phase.CONVERTING, Phase.EVOLVING);

  private final Observation seen;
  private final @Nullable StoredTable stored;
  private final Standing standing;
  private final Instant now;
  private final Supplier<Instant> findLastWrite;
  private final Function<Request, TableStatus> dryRun;
  private @Nullable Instant lastWrite;
  private @Nullable Instant retryAt;

  /** The last two are costly, and are called only if the decision depends on them. */
  PolicyEvaluator(
      Observation seen,
      @Nullable StoredTable stored,
      Standing standing,
      Instant now,
      Supplier<Instant> findLastWrite,
      Function<Request, TableStatus> dryRun) {
    this.seen = seen;
    this.stored = stored;
    this.standing = standing;
    this.now = now;
    this.findLastWrite = findLastWrite;
    this.dryRun = dryRun;
  }

  /** {@code nextCutover} is when the daily limit allows the next cut-over, or null for now. */
  ReconcileResult evaluate(Policy policy, Hint hint, @Nullable Instant nextCutover) {
    Decision decision = decide(policy, nextCutover);
    ReconcileResult.Work work = work(decision.step(), hint);
    Instant listing = seen.lastListing() == null ? null : seen.lastListing().next();
    Instant again =
        Stream.of(decision.notBefore(), listing, retryAt)
            .filter(Objects::nonNull)
            .min(Instant::compareTo)
            .orElse(null);
    // Late files that the policy takes in are expected, and no alarm.
    boolean alarm = seen.damaged() && (work == null || work.request().action() != Action.SYNC);
    return new ReconcileResult(
        status(decision, work != null), work, again, lastWrite, alarm, decision.notice());
  }

  private Decision decide(Policy policy, @Nullable Instant nextCutover) {
    if (seen.has(Code.ROLLBACK_UNFINISHED)) {
      return new Decision(null, null, "A rollback is unfinished.");
    }
    Rule rule = seen.rule();
    if (seen.finalizing()
        && rule != null
        && rule.mode() == Rule.Mode.ENFORCE
        && rule.safeguards().finalizeAfter() != null) {
      return new Decision(Decision.Step.FINALIZE, null, "The finalize is unfinished.");
    }
    Decision.TableFacts table =
        new Decision.TableFacts(
            seen.entry(),
            seen.phase(),
            seen.has(Code.LATE_FILES),
            MirrorStatus.current(seen.status().mirror()),
            this::quietSince,
            dryRun,
            standing);
    Decision decision = Decision.decide(policy, table, now);
    Decision.Step step = decision.step();
    boolean cutsOver = step == Decision.Step.MIGRATE || step == Decision.Step.CUTOVER;
    if (nextCutover == null || !cutsOver || seen.entry().iceberg()) {
      return decision;
    }
    return new Decision(
        step == Decision.Step.CUTOVER ? Decision.Step.SYNC : null,
        nextCutover,
        "The table waits, since maxCutoversPerDay has been reached.",
        decision.notice());
  }

  /** Null if there is no step, or if the same step was tried lately and nothing has changed. */
  private ReconcileResult.@Nullable Work work(Decision.@Nullable Step step, Hint hint) {
    Rule rule = seen.rule();
    if (step == null || rule == null) {
      return null;
    }
    boolean hive = !seen.entry().iceberg();
    String attempt = seen.attempt(step, hive ? lastWrite() : null);
    // A dropped or moved partition leaves no newer file, so the fingerprint can miss it.
    boolean forced =
        hive && (hint == Hint.REARRANGED || (step == Decision.Step.SYNC && hint.fromEvent()));
    if (!forced
        && stored != null
        && stored.attempt().equals(attempt)
        && stored.retryAt().isAfter(now)) {
      retryAt = stored.retryAt();
      return null;
    }
    Request request =
        Request.of(seen.entry().name(), Action.valueOf(step.name()), rule.options())
            .withEvolution(step == Decision.Step.EVOLVE ? rule.evolution() : null)
            .withLifecycle(
                step == Decision.Step.SYNC && seen.phase() == Phase.FINALIZED
                    ? LifecycleOptions.FEED
                    : LifecycleOptions.DEFAULTS);
    return new ReconcileResult.Work(request, attempt);
  }

  private TableStatus status(Decision decision, boolean starts) {
    TableStatus status = seen.status();
    if (stored != null && stored.basis().equals(seen.basis())) {
      // A task's result says more than an observation can: a blocker, a failure, a plan.
      TableStatus last = stored.read();
      status =
          IN_PROGRESS.contains(last.phase())
              ? status
              : last.withViews(status.views()).withMirror(status.mirror()).withKind(status.kind());
    }
    if (starts && !seen.entry().iceberg() && seen.status().phase() != Phase.SHADOWING) {
      return status.withPhase(Phase.QUEUED).withFindings(List.of()).withSummary(decision.reason());
    }
    boolean waits = decision.notBefore() != null;
    if (waits && status.phase() == Phase.SHADOWING && !Finding.anyBlocks(status.findings())) {
      return status.withSummary(decision.reason());
    }
    if (decision.step() != null) {
      return status;
    }
    if (status.phase() == Phase.HIVE) {
      return status.withPhase(waits ? Phase.QUEUED : Phase.HIVE).withSummary(decision.reason());
    }
    // Shows a step that the rule only observes, or that waits.
    Rule rule = seen.rule();
    boolean heldBack =
        rule != null
            && (rule.evolution() != null
                || rule.mirror()
                || (rule.optimize() && rule.mode() == Rule.Mode.OBSERVE)
                || rule.safeguards().finalizeAfter() != null)
            && (waits || rule.mode() == Rule.Mode.OBSERVE);
    return heldBack && seen.entry().iceberg() ? status.withSummary(decision.reason()) : status;
  }

  /** Saves the listing while the stored last write already shows that the table is not quiet. */
  private Instant quietSince() {
    Rule rule = seen.rule();
    Instant last = stored == null ? Instant.EPOCH : stored.lastWrite();
    boolean busy = rule != null && last.isBefore(now) && last.plus(rule.quietFor()).isAfter(now);
    return busy ? last : lastWrite();
  }

  private Instant lastWrite() {
    if (lastWrite == null) {
      lastWrite = findLastWrite.get();
    }
    return lastWrite;
  }
}
