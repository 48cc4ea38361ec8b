package dev.calve.engine;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ends a request's steps with the findings that stop them. */
public final class Blocked extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<Finding> findings;
  private final transient @Nullable Plan plan;

  public Blocked(List<Finding> findings, @Nullable Plan plan) {
    super(
        findings.stream()
            .filter(Finding::blocks)
            .map(Finding::message)
            .findFirst()
            .orElse("Blocked."));
    this.findings = findings;
    this.plan = plan;
  }

  public static Blocked by(Code code, String message, String remedy) {
    return new Blocked(List.of(Finding.blocker(code, message, remedy)), null);
  }

  /** Returns the findings, with the accepted ones waived, unless one still blocks. */
  public static List<Finding> unlessAccepted(List<Finding> findings, Options options) {
    List<Finding> weighed = Finding.accepting(findings, options.accept());
    if (Finding.anyBlocks(weighed)) {
      throw new Blocked(weighed, null);
    }
    return weighed;
  }

  public List<Finding> findings() {
    return findings;
  }

  public @Nullable Plan plan() {
    return plan;
  }

  /** A table that is Iceberg keeps its phase, and shows the blockers. */
  public TableStatus on(TableStatus status) {
    List<Finding> all = new ArrayList<>(findings);
    boolean hive = status.format().equals("hive") && status.phase() != Phase.SHADOWING;
    if (!hive) {
      status.findings().stream()
          .filter(known -> findings.stream().noneMatch(fresh -> fresh.code() == known.code()))
          .forEach(all::add);
    }
    return status
        .withPhase(hive ? Phase.BLOCKED : status.phase())
        .withFindings(Finding.accepting(all, Set.of()))
        .withPlan(plan == null ? status.plan() : plan)
        .withSummary("It was left as it was.");
  }
}
