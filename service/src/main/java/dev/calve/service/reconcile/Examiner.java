package dev.calve.service.reconcile;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.policy.Decision;
import dev.calve.core.policy.Policy;
import dev.calve.core.policy.Rule;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.Engine;
import dev.calve.engine.Observer;
import dev.calve.service.queue.Hint;
import dev.calve.service.settings.PolicyFile;
import dev.calve.service.tables.Tables.Known;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Observes a table and asks the policy about it. It changes nothing, and reads no database. */
public final class Examiner {
  private final Engine engine;
  private final Throttle throttle;
  private final PolicyFile policy;
  private final Clock clock;

  /**
   * What the database says about a table.
   *
   * @param nextCutover when the daily limit allows the next one, if not now
   */
  public record Memory(@Nullable Known known, @Nullable Instant nextCutover) {}

  public Examiner(Engine engine, Throttle throttle, PolicyFile policy, Clock clock) {
    this.engine = engine;
    this.throttle = throttle;
    this.policy = policy;
    this.clock = clock;
  }

  /** Empty if the catalog has no such table. */
  public Optional<Sighting> observe(TableName table, @Nullable Options options) {
    return observe(policy.current(), table, options);
  }

  private Optional<Sighting> observe(Policy current, TableName table, @Nullable Options given) {
    Rule rule = current.ruleFor(table).orElse(null);
    Options options = given != null ? given : rule != null ? rule.options() : Options.DEFAULTS;
    try {
      return throttle
          .call(() -> engine.describe(table))
          .map(
              entry ->
                  new Sighting(entry, throttle.call(() -> engine.status(table, options)), rule));
    } catch (CalveException e) {
      if (e.kind() == CalveException.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public Verdict examine(TableName table, Hint hint, Memory memory) {
    Policy current = policy.current();
    Sighting seen = observe(current, table, null).orElse(null);
    if (seen == null) {
      return absent(current, table, memory.known());
    }
    Known known = memory.known();
    LastWrite lastWrite = new LastWrite(seen, known);
    Decision decision =
        limited(
            Decision.decide(
                current,
                new Decision.Seen(
                    seen.entry(),
                    seen.phase(),
                    seen.has(Code.LATE_FILES),
                    lastWrite,
                    dryRun -> throttle.call(() -> engine.run(dryRun, Observer.NONE))),
                clock.instant()),
            seen,
            memory.nextCutover());

    Verdict.Work work = null;
    Decision.Step step = decision.step();
    Rule rule = seen.rule();
    if (step != null && rule != null) {
      String attempt = seen.attempt(step, seen.entry().iceberg() ? null : lastWrite.fresh());
      if (!repeats(known, attempt, step, hint, seen)) {
        work = new Verdict.Work(request(table, step, rule), attempt);
      }
    }
    return new Verdict(
        status(seen, known, decision, work != null),
        seen.basis(),
        seen.catalogBytes(),
        work,
        decision.notBefore(),
        lastWrite.listed,
        alarming(seen, work));
  }

  /** A converted table whose entry was dropped stays in sight while it can be brought back. */
  private Verdict absent(Policy current, TableName table, @Nullable Known known) {
    if (known == null || !known.read().canRollBack()) {
      return Verdict.GONE;
    }
    Options options = current.ruleFor(table).map(Rule::options).orElse(Options.DEFAULTS);
    try {
      return new Verdict(
          throttle.call(() -> engine.status(table, options)), "", 0, null, null, null, true);
    } catch (CalveException e) {
      if (e.kind() == CalveException.Kind.NOT_FOUND) {
        return Verdict.GONE;
      }
      throw e;
    }
  }

  private static Request request(TableName table, Decision.Step step, Rule rule) {
    return Request.of(table, Action.valueOf(step.name()), rule.options())
        .withEvolution(step == Decision.Step.EVOLVE ? rule.evolution() : null);
  }

  private static Decision limited(Decision decision, Sighting seen, @Nullable Instant next) {
    Decision.Step step = decision.step();
    boolean cutsOver = step == Decision.Step.MIGRATE || step == Decision.Step.CUTOVER;
    if (next == null || !cutsOver || seen.entry().iceberg()) {
      return decision;
    }
    return new Decision(
        step == Decision.Step.CUTOVER ? Decision.Step.SYNC : null,
        next,
        "The table waits, since maxCutoversPerDay has been reached.");
  }

  private boolean repeats(
      @Nullable Known known, String attempt, Decision.Step step, Hint hint, Sighting seen) {
    // A snapshot must follow changes that leave no newer file behind.
    boolean forced =
        !seen.entry().iceberg()
            && (hint == Hint.REARRANGED || (step == Decision.Step.SYNC && hint.fromEvent()));
    return known != null
        && known.attempt().equals(attempt)
        && known.retryAt() > clock.millis()
        && !forced;
  }

  private static TableStatus status(
      Sighting seen, @Nullable Known known, Decision decision, boolean starts) {
    TableStatus status = seen.status();
    if (known != null && known.basis().equals(seen.basis())) {
      // A job may have found out more than a look can: a blocker, a failure, a plan.
      TableStatus stored = known.read();
      boolean passing =
          Set.of(Phase.QUEUED, Phase.CONVERTING, Phase.EVOLVING).contains(stored.phase());
      status = passing ? status : stored;
    }
    boolean waits = decision.step() == null && decision.notBefore() != null;
    boolean unconverted = seen.status().phase() != Phase.SHADOWING;
    if (!seen.entry().iceberg() && unconverted && starts) {
      return status.withPhase(Phase.QUEUED).withFindings(List.of()).withSummary(decision.reason());
    }
    if (status.phase() == Phase.HIVE && decision.step() == null) {
      return status.withPhase(waits ? Phase.QUEUED : Phase.HIVE).withSummary(decision.reason());
    }
    Rule rule = seen.rule();
    boolean evolves = rule != null && rule.evolution() != null && seen.entry().iceberg();
    // What a rule would do, or waits to do. Once it has, the job's own summary says more.
    boolean heldBack = waits || (rule != null && rule.mode() == Rule.Mode.OBSERVE);
    return evolves && heldBack && decision.step() == null
        ? status.withSummary(decision.reason())
        : status;
  }

  /** Late files that the policy takes in are expected, and no alarm. */
  private static boolean alarming(Sighting seen, Verdict.@Nullable Work work) {
    return seen.troubled() && (work == null || work.request().action() != Action.SYNC);
  }

  /** Lists a table's files at most once, and not at all while it is known not to be quiet. */
  private final class LastWrite implements Supplier<Instant> {
    private final Sighting seen;
    private final Instant remembered;
    private @Nullable Instant listed;

    LastWrite(Sighting seen, @Nullable Known known) {
      this.seen = seen;
      remembered = Instant.ofEpochMilli(known == null ? 0 : known.lastWrite());
    }

    @Override
    public Instant get() {
      Rule rule = seen.rule();
      Instant now = clock.instant();
      boolean busy =
          rule != null && remembered.isBefore(now) && remembered.plus(rule.quietFor()).isAfter(now);
      return busy ? remembered : fresh();
    }

    Instant fresh() {
      if (listed == null) {
        listed = seen.entry().view() ? Instant.EPOCH : throttle.call(this::list);
      }
      return listed;
    }

    private Instant list() {
      return engine.lastWrite(seen.entry().name());
    }
  }
}
