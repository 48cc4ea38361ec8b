package dev.calve.core.policy;

import dev.calve.core.UserInput;
import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Kind;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.status.Optimization;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a policy wants done with one table now. It follows from values alone.
 *
 * @param step null if there is nothing to do now
 * @param notBefore when to decide again, if there is something to do later
 * @param reason one sentence for the table's status
 * @param notice how long ahead the owner must hear of the coming cut-over or finalize, if at all
 */
public record Decision(
    @Nullable Step step, @Nullable Instant notBefore, String reason, @Nullable Duration notice) {
  /** What a held step waits for comes with a hint. This is only in case that one is lost. */
  private static final Duration HELD = Duration.ofDays(1);

  /** Each commit outdates a table's statistics, and counting them again reads the whole table. */
  private static final Duration BETWEEN_OPTIMIZATIONS = Duration.ofDays(1);

  public Decision(@Nullable Step step, @Nullable Instant notBefore, String reason) {
    this(step, notBefore, reason, null);
  }

  /** The table property with which an owner opts out. */
  public static final String SKIP_PROPERTY = "calve.skip";

  /** What a policy can start. */
  public enum Step {
    MIGRATE,
    SNAPSHOT,
    SYNC,
    CUTOVER,
    EVOLVE,
    MIRROR,
    OPTIMIZE,
    FINALIZE
  }

  /**
   * What a decision needs to know about a table.
   *
   * @param lateFiles whether old writers have landed files since the cut-over
   * @param mirrored whether it has a mirror that holds its last commit
   * @param lastWrite asked only if the answer matters, since it lists every file
   * @param dryRun tries an evolution or an optimization; asked only if a rule declares one
   */
  public record TableFacts(
      HiveTable entry,
      Phase phase,
      boolean lateFiles,
      boolean mirrored,
      Supplier<Instant> lastWrite,
      Function<Request, TableStatus> dryRun,
      Standing standing) {

    /** For a policy that declares no evolution or safeguard, and a table without a mirror. */
    public TableFacts(
        HiveTable entry, Phase phase, boolean lateFiles, Supplier<Instant> lastWrite) {
      this(
          entry,
          phase,
          lateFiles,
          false,
          lastWrite,
          request -> {
            throw new IllegalStateException("No dry run was offered.");
          },
          Standing.unknown(Instant.EPOCH));
    }
  }

  public static Decision decide(Policy policy, TableFacts table, Instant now) {
    Rule rule = policy.ruleFor(table.entry().name()).orElse(null);
    if (rule == null) {
      return leave("No rule matches the table.");
    }
    if (table.entry().view()) {
      return leave("A view is not converted.");
    }
    if (table.entry().properties().containsKey(MirrorStatus.MIRROR_OF)) {
      return leave("The table is a mirror, and stays Hive.");
    }
    if (table.entry().flag(SKIP_PROPERTY)) {
      return leave("The table's owner opted out with %s=true.".formatted(SKIP_PROPERTY));
    }
    if (table.entry().iceberg()) {
      Decision decision = orFinalize(forIceberg(rule, table, now), rule, table, now);
      return orOptimize(decision, rule, table, now);
    }
    if (table.phase() == Phase.ROLLED_BACK) {
      return leave("The table was rolled back, and stays Hive until someone asks again.");
    }
    if (table.phase() == Phase.CONVERTED || table.phase() == Phase.FINALIZED) {
      return leave("The table came back as Hive, and is not converted again unasked.");
    }
    return switch (rule.convert()) {
      case NEVER -> leave(rule.title() + " does not convert the table.");
      case IN_PLACE -> cutOver(rule, Step.MIGRATE, "convert the table in place", table, now);
      case SNAPSHOT -> forSnapshot(rule, table, now);
    };
  }

  private static Decision forIceberg(Rule rule, TableFacts table, Instant now) {
    if (table.entry().properties().containsKey(Kind.SNAPSHOT_OF)) {
      return leave("The table is a snapshot, and follows its Hive table.");
    }
    if (table.phase() == Phase.CONVERTING && rule.mode() == Rule.Mode.ENFORCE) {
      // Files may be missing from the table until this is done, so it waits for no window.
      return new Decision(Step.MIGRATE, null, "The cut-over is unfinished.");
    }
    if (table.lateFiles() && rule.lateWrites() == Rule.LateWrites.SYNC) {
      return orMirror(start(rule, Step.SYNC, "take in the late files", now), false, rule, table);
    }
    if (rule.evolution() == null) {
      return orMirror(leave("The table is Iceberg."), false, rule, table);
    }
    Request dryRun =
        new Request(table.entry().name(), Action.EVOLVE, rule.options(), true)
            .withEvolution(rule.evolution());
    TableStatus tried = table.dryRun().apply(dryRun);
    return orMirror(
        forEvolution(rule, tried.evolution(), now), tried.phase() == Phase.BLOCKED, rule, table);
  }

  /** Another step goes first, unless it waits or would be refused. A mirror waits for no window. */
  private static Decision orMirror(Decision other, boolean refused, Rule rule, TableFacts table) {
    boolean converted = table.phase() == Phase.CONVERTED || table.phase() == Phase.FINALIZED;
    if (!rule.mirror() || !converted || table.mirrored() || (other.step() != null && !refused)) {
      return other;
    }
    if (rule.mode() == Rule.Mode.OBSERVE) {
      return rule.evolution() == null
          ? leave(rule.title() + " would mirror the table, but only observes.")
          : other;
    }
    return new Decision(
        Step.MIRROR, other.notBefore(), rule.title() + " says to mirror the table.");
  }

  /**
   * A change that does not fit has no plan. It starts all the same, so that its refusal is kept.
   */
  private static Decision forEvolution(Rule rule, @Nullable EvolutionPlan plan, Instant now) {
    String numbers =
        plan == null || plan.reason() == null ? "" : plan.reason().replace(rule.title(), "");
    if (plan != null && !plan.hasWork()) {
      return leave(rule.title() + " has nothing to change" + numbers + ".");
    }
    Decision decision =
        start(rule, Step.EVOLVE, plan == null ? "evolve the table" : plan.describe(), now);
    String sentence = decision.reason();
    return new Decision(
        decision.step(),
        decision.notBefore(),
        sentence.substring(0, sentence.length() - 1) + numbers + ".");
  }

  private static Decision forSnapshot(Rule rule, TableFacts table, Instant now) {
    if (table.phase() != Phase.SHADOWING) {
      return whenQuiet(rule, Step.SNAPSHOT, "build a snapshot", table, now);
    }
    Decision sync = start(rule, Step.SYNC, "keep the snapshot current", now);
    if (rule.cutover() == Rule.Cutover.MANUAL) {
      return sync;
    }
    Decision cutover = cutOver(rule, Step.CUTOVER, "cut the snapshot over", table, now);
    return cutover.step() == null && sync.step() != null
        ? new Decision(Step.SYNC, cutover.notBefore(), cutover.reason(), cutover.notice())
        : cutover;
  }

  /** The notice goes out first, so that its time runs during every other wait. */
  private static Decision cutOver(
      Rule rule, Step step, String what, TableFacts table, Instant now) {
    if (rule.mode() == Rule.Mode.OBSERVE) {
      return start(rule, step, what, now);
    }
    Safeguards safeguards = rule.safeguards();
    Duration notice = safeguards.notifyBefore().isZero() ? null : safeguards.notifyBefore();
    String unready = table.standing().unready();
    if (safeguards.requireReadyClients() && unready != null) {
      return new Decision(
          null,
          now.plus(HELD),
          "%s will %s once its clients are ready for Iceberg. %s"
              .formatted(rule.title(), what, unready),
          notice);
    }
    return duringNotice(rule, what, notice, table.standing(), now)
        .orElseGet(() -> whenQuiet(rule, step, what, table, now))
        .withNotice(notice);
  }

  private static Optional<Decision> duringNotice(
      Rule rule, String what, @Nullable Duration notice, Standing standing, Instant now) {
    if (notice == null) {
      return Optional.empty();
    }
    String will =
        "%s will %s %s after its owner is told"
            .formatted(rule.title(), what, UserInput.format(notice));
    if (standing.told() == null) {
      String trouble = standing.undelivered() == null ? "" : " " + standing.undelivered();
      return Optional.of(new Decision(null, now.plus(HELD), will + "." + trouble));
    }
    Instant end = standing.told().plus(notice);
    return end.isAfter(now)
        ? Optional.of(new Decision(null, end, "%s: not before %s.".formatted(will, time(end))))
        : Optional.empty();
  }

  /** Any other step goes first, since none can be rolled back afterwards. */
  private static Decision orFinalize(Decision other, Rule rule, TableFacts table, Instant now) {
    Duration after = rule.safeguards().finalizeAfter();
    Instant calmSince = table.standing().calmSince();
    if (after == null || calmSince == null || table.phase() != Phase.CONVERTED) {
      return other;
    }
    String what = "finalize the table";
    if (rule.mode() == Rule.Mode.OBSERVE) {
      return rule.evolution() == null && !rule.mirror()
          ? start(rule, Step.FINALIZE, what, now)
          : other;
    }
    Instant due = calmSince.plus(after);
    Duration notice = rule.safeguards().noticeOfFinalize(after);
    String untilDue =
        "%s will %s at %s, unless it has an alarm.".formatted(rule.title(), what, time(due));
    Decision finalize;
    if (now.isBefore(due.minus(notice))) {
      finalize = new Decision(null, due.minus(notice), untilDue);
    } else {
      finalize =
          duringNotice(rule, what, notice, table.standing(), now)
              .orElseGet(
                  () ->
                      now.isBefore(due)
                          ? new Decision(null, due, untilDue)
                          : start(rule, Step.FINALIZE, what, now))
              .withNotice(notice);
    }
    if (other.step() == null && other.notBefore() == null) {
      return finalize;
    }
    return other.againBy(finalize.notBefore()).withNotice(finalize.notice());
  }

  /** Any other step goes first. An optimization that would be refused is not started. */
  private static Decision orOptimize(Decision other, Rule rule, TableFacts table, Instant now) {
    if (!rule.optimize() || other.step() != null) {
      return other;
    }
    Instant due = Optimization.last(table.entry()).plus(BETWEEN_OPTIMIZATIONS);
    if (due.isAfter(now)) {
      return other.againBy(due);
    }
    Optimization plan =
        table
            .dryRun()
            .apply(new Request(table.entry().name(), Action.OPTIMIZE, rule.options(), true))
            .optimization();
    return plan == null || !plan.hasWork()
        ? other
        : start(rule, Step.OPTIMIZE, "optimize the table", now)
            .againBy(other.notBefore())
            .withNotice(other.notice());
  }

  private Decision againBy(@Nullable Instant latest) {
    Instant again =
        Stream.of(notBefore, latest).filter(Objects::nonNull).min(Instant::compareTo).orElse(null);
    return new Decision(step, again, reason, notice);
  }

  private Decision withNotice(@Nullable Duration notice) {
    return new Decision(step, notBefore, reason, notice);
  }

  private static Instant time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS);
  }

  private static Decision whenQuiet(
      Rule rule, Step step, String what, TableFacts table, Instant now) {
    Decision decision = start(rule, step, what, now);
    if (decision.step() == null || rule.quietFor().isZero()) {
      return decision;
    }
    Instant quiet = table.lastWrite().get().plus(rule.quietFor());
    if (!quiet.isAfter(now)) {
      return decision;
    }
    return new Decision(
        null,
        quiet,
        "%s will %s once it has had no writes for %s."
            .formatted(rule.title(), what, UserInput.format(rule.quietFor())));
  }

  private static Decision start(Rule rule, Step step, String what, Instant now) {
    if (rule.mode() == Rule.Mode.OBSERVE) {
      return leave("%s would %s, but only observes.".formatted(rule.title(), what));
    }
    Window window = rule.window();
    if (window != null && window.opens(now).isAfter(now)) {
      return new Decision(
          null,
          window.opens(now),
          "%s will %s in its window, %s.".formatted(rule.title(), what, window));
    }
    return new Decision(step, null, "%s says to %s.".formatted(rule.title(), what));
  }

  private static Decision leave(String reason) {
    return new Decision(null, null, reason);
  }
}
