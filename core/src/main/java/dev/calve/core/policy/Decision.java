package dev.calve.core.policy;

import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a policy wants done with one table now. It follows from values alone.
 *
 * @param step null if there is nothing to do now
 * @param notBefore when to decide again, if there is something to do later
 * @param reason one sentence for the table's status
 */
public record Decision(@Nullable Step step, @Nullable Instant notBefore, String reason) {
  /** The table property with which an owner opts out. */
  public static final String SKIP_PROPERTY = "calve.skip";

  /** What a policy can start. */
  public enum Step {
    MIGRATE,
    SNAPSHOT,
    SYNC,
    CUTOVER,
    EVOLVE
  }

  /**
   * A table as it was just seen.
   *
   * @param lateFiles whether old writers have landed files since the cut-over
   * @param lastWrite asked only if the answer matters, since it lists every file
   * @param dryRun tries an evolution; asked only if a rule declares one
   */
  public record Seen(
      HiveTable entry,
      Phase phase,
      boolean lateFiles,
      Supplier<Instant> lastWrite,
      Function<Request, TableStatus> dryRun) {
    /** For a policy that declares no evolution. */
    public Seen(HiveTable entry, Phase phase, boolean lateFiles, Supplier<Instant> lastWrite) {
      this(
          entry,
          phase,
          lateFiles,
          lastWrite,
          request -> {
            throw new IllegalStateException("No dry run was offered.");
          });
    }
  }

  public static Decision decide(Policy policy, Seen table, Instant now) {
    Rule rule = policy.ruleFor(table.entry().name()).orElse(null);
    if (rule == null) {
      return leave("No rule matches the table.");
    }
    if (table.entry().flag(SKIP_PROPERTY)) {
      return leave("The table's owner opted out with %s=true.".formatted(SKIP_PROPERTY));
    }
    if (table.entry().iceberg()) {
      return forIceberg(rule, table, now);
    }
    if (table.phase() == Phase.ROLLED_BACK) {
      return leave("The table was rolled back, and stays Hive until someone asks again.");
    }
    if (table.phase() == Phase.CONVERTED || table.phase() == Phase.FINALIZED) {
      return leave("The table came back as Hive, and is not converted again unasked.");
    }
    return switch (rule.convert()) {
      case NEVER -> leave(rule.title() + " does not convert the table.");
      case IN_PLACE -> whenQuiet(rule, Step.MIGRATE, "convert the table in place", table, now);
      case SNAPSHOT -> forSnapshot(rule, table, now);
    };
  }

  private static Decision forIceberg(Rule rule, Seen table, Instant now) {
    if (table.entry().properties().containsKey("calve.snapshot-of")) {
      return leave("The table is a snapshot, and follows its Hive table.");
    }
    if (table.phase() == Phase.CONVERTING && rule.mode() == Rule.Mode.ENFORCE) {
      // Files may be missing from the table until this is done, so it waits for no window.
      return new Decision(Step.MIGRATE, null, "The cut-over is unfinished.");
    }
    if (table.lateFiles() && rule.lateWrites() == Rule.LateWrites.SYNC) {
      return start(rule, Step.SYNC, "take in the late files", now);
    }
    if (rule.evolution() == null) {
      return leave("The table is Iceberg.");
    }
    Request dryRun =
        new Request(table.entry().name(), Action.EVOLVE, rule.options(), true)
            .withEvolution(rule.evolution());
    return forEvolution(rule, table.dryRun().apply(dryRun).evolution(), now);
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

  private static Decision forSnapshot(Rule rule, Seen table, Instant now) {
    if (table.phase() != Phase.SHADOWING) {
      return whenQuiet(rule, Step.SNAPSHOT, "build a snapshot", table, now);
    }
    Decision sync = start(rule, Step.SYNC, "keep the snapshot current", now);
    if (rule.cutover() == Rule.Cutover.MANUAL) {
      return sync;
    }
    Decision cutover = whenQuiet(rule, Step.CUTOVER, "cut the snapshot over", table, now);
    return cutover.step() == null && sync.step() != null
        ? new Decision(Step.SYNC, cutover.notBefore(), cutover.reason())
        : cutover;
  }

  private static Decision whenQuiet(Rule rule, Step step, String what, Seen table, Instant now) {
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
            .formatted(rule.title(), what, Spelling.format(rule.quietFor())));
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
