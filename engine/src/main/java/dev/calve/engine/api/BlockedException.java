package dev.calve.engine.api;

import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a request's steps with the findings that stop them. */
public final class BlockedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<Finding> findings;
  private final transient @Nullable Plan plan;
  private final transient @Nullable EvolutionPlan evolution;

  public BlockedException(List<Finding> findings) {
    this(findings, null, null);
  }

  public BlockedException(
      List<Finding> findings, @Nullable Plan plan, @Nullable EvolutionPlan evolution) {
    super(
        findings.stream()
            .filter(Finding::blocks)
            .map(Finding::message)
            .findFirst()
            .orElse("Blocked."));
    this.findings = findings;
    this.plan = plan;
    this.evolution = evolution;
  }

  public static BlockedException by(Code code, String message, String remedy) {
    return new BlockedException(List.of(Finding.blocker(code, message, remedy)));
  }

  /** Returns the findings, with the accepted ones waived, unless one still blocks. */
  public static List<Finding> unlessAccepted(List<Finding> findings, Options options) {
    List<Finding> weighed = Finding.accepting(findings, options.accept());
    if (Finding.anyBlocks(weighed)) {
      throw new BlockedException(weighed);
    }
    return weighed;
  }

  public List<Finding> findings() {
    return findings;
  }

  public @Nullable Plan plan() {
    return plan;
  }

  /** A status with the findings, and with the plan that they stopped. */
  public TableStatus explain(TableStatus status) {
    return status
        .adding(findings)
        .withPlan(plan == null ? status.plan() : plan)
        .withEvolution(evolution);
  }
}
