package dev.calve.engine.evolve;

import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.evolve.PartitionTerm;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.Observer;
import dev.calve.engine.Work;
import dev.calve.engine.record.Marks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Carries out one evolve request: plans, checks, commits once, and then rewrites old data. */
public final class Evolver {
  private static final int ATTEMPTS = 10;

  private final TableStatus status;
  private final TableOperations table;
  private final Request request;
  private final Evolution wanted;
  private final Observer observer;
  private final Jobs jobs;
  private final Rewriter rewriter;

  /** The status is the table's before the request. */
  Evolver(
      TableStatus status,
      TableOperations table,
      Request request,
      Observer observer,
      Jobs jobs,
      Map<String, String> conf) {
    this.status = status;
    this.table = table;
    this.request = request;
    this.wanted = wanted(request);
    this.observer = observer;
    this.jobs = jobs;
    this.rewriter = new Rewriter(request.table(), table, jobs, OldFiles.Limits.of(conf), observer);
  }

  private static Evolution wanted(Request request) {
    Evolution evolution = request.evolution();
    if (evolution == null) {
      throw CalveException.usage("The request names no change.");
    }
    return evolution.checked();
  }

  /** Evolves the entry, if it is an Iceberg table in its own right. */
  public static TableStatus run(Work work, HiveTable entry, TableStatus status) {
    if (!entry.iceberg()) {
      return notIceberg(
          status, "Only an Iceberg table can be evolved.", "Convert it first, with calve migrate.");
    }
    String source = entry.properties().get(Marks.SNAPSHOT_OF);
    if (source != null) {
      return notIceberg(
          status,
          "This is a snapshot, which must keep following the Hive table " + source + ".",
          "Evolve it after the cut-over.");
    }
    if (status.phase() == Phase.CONVERTING) {
      return notIceberg(
          status, "The table's cut-over has not finished.", "Run calve migrate again.");
    }
    return run(work, work.catalog().operations(entry.name()), status);
  }

  /** Carries out the work's request on any Iceberg table. */
  public static TableStatus run(Work work, TableOperations table, TableStatus status) {
    // A job's own steps would restart the rate of the whole rewrite at each batch.
    Work quiet = work.on(work.request(), Observer.NONE);
    return new Evolver(
            status, table, work.request(), work.observer(), quiet::run, work.settings().conf())
        .run();
  }

  private static TableStatus notIceberg(TableStatus status, String message, String remedy) {
    return blocked(status, List.of(Finding.blocker(Code.NOT_ICEBERG, message, remedy)));
  }

  /** Adds a table's last evolution, which its entry holds, to its history. */
  public static TableStatus withHistory(TableStatus status, Map<String, String> properties) {
    return LastEvolution.of(properties)
        .map(
            last -> {
              List<HistoryEntry> history = new ArrayList<>(status.history());
              history.add(new HistoryEntry(last.at(), Phase.EVOLVING, last.summary()));
              history.sort(Comparator.comparing(HistoryEntry::at));
              return status.withHistory(status.sequence(), status.updatedAt(), history);
            })
        .orElse(status);
  }

  TableStatus run() {
    try {
      return evolve();
    } catch (Refusal refusal) {
      return blocked(status, List.of(refusal.finding()));
    }
  }

  private TableStatus evolve() {
    Proposal proposal = propose();
    List<Finding> findings = new ArrayList<>(findings(proposal));
    List<DataFile> unreadable =
        Finding.anyBlocks(findings) ? List.of() : OrcHazards.find(proposal, table.io(), jobs);
    if (!unreadable.isEmpty() && !request.options().allowRewrite()) {
      findings.add(OrcHazards.finding(unreadable));
    }
    EvolutionPlan plan = plan(proposal, unreadable);
    TableStatus planned = status.withEvolution(plan);
    // Late or missing files must be settled first: a rewrite would hide them from a sync.
    if (Finding.anyBlocks(findings) || (plan.hasWork() && Finding.anyBlocks(status.findings()))) {
      return blocked(planned, findings);
    }
    if (!plan.hasWork() || request.dryRun()) {
      return with(planned, findings)
          .withSummary(
              sentence(
                  plan.hasWork() ? "Would " + plan.describe() : "Nothing to change",
                  plan.reason()));
    }

    observer.phase(
        planned
            .withPhase(Phase.EVOLVING)
            .withSummary(sentence("Going to " + plan.describe(), plan.reason())));
    Rewriter.Done done = Rewriter.Done.NOTHING;
    if (!unreadable.isEmpty()) {
      done = rewriter.rewrite(unreadable);
      proposal = propose();
    }
    for (int attempt = 1; !commit(proposal, attempt); attempt++) {
      proposal = propose();
      if (Finding.anyBlocks(findings(proposal))) {
        return blocked(planned, findings(proposal));
      }
    }
    if (wanted.rewriteOldData()) {
      done = done.plus(rewriter.rewriteOldData());
    }
    EvolutionPlan result =
        new EvolutionPlan(
            proposal.changes(), proposal.reason(), plan.partitionBy(), done.files(), done.bytes());
    String summary =
        sentence(
            result.hasWork() ? "Evolved: " + result.describe() : "Nothing to change",
            result.reason());
    if (done.commits() > 0) {
      summary +=
          " Compared %s, in %s."
              .formatted(Units.count(done.rows(), "row"), Units.count(done.commits(), "commit"));
    }
    return with(status, findings).withEvolution(result).withSummary(summary);
  }

  private Proposal propose() {
    return Proposal.of(table.refresh(), table.io(), wanted, Instant.now());
  }

  private List<Finding> findings(Proposal proposal) {
    return Finding.accepting(proposal.findings(), request.options().accept());
  }

  /** False if another writer committed first. */
  private boolean commit(Proposal proposal, int attempt) {
    if (proposal.changes().isEmpty()) {
      return true;
    }
    String summary =
        sentence("Evolved: " + String.join("; ", proposal.changes()), proposal.reason());
    observer.beforeCommit();
    try {
      table.commit(
          proposal.base(), LastEvolution.stamp(proposal.target(), wanted, summary, Instant.now()));
      return true;
    } catch (CommitFailedException e) {
      if (attempt == ATTEMPTS) {
        throw CalveException.unavailable(
            "Other writers committed first, %d times. Nothing was changed; ask again."
                .formatted(ATTEMPTS),
            e);
      }
      return false;
    }
  }

  private EvolutionPlan plan(Proposal proposal, List<DataFile> unreadable) {
    Map<String, DataFile> rewritten = new HashMap<>();
    unreadable.forEach(file -> rewritten.put(file.location(), file));
    if (wanted.rewriteOldData()) {
      OldFiles.of(new LiveFiles(proposal.target(), table.io()))
          .forEach(file -> rewritten.put(file.location(), file));
    }
    List<String> spec =
        SpecEditor.terms(proposal.target().spec()).stream().map(PartitionTerm::toString).toList();
    return new EvolutionPlan(
        proposal.changes(),
        proposal.reason(),
        spec,
        rewritten.size(),
        OldFiles.bytes(List.copyOf(rewritten.values())));
  }

  private static TableStatus blocked(TableStatus status, List<Finding> findings) {
    return with(status, findings).withPhase(Phase.BLOCKED).withSummary("Nothing was changed.");
  }

  private static TableStatus with(TableStatus status, List<Finding> findings) {
    return status.withFindings(
        Stream.concat(findings.stream(), status.findings().stream()).toList());
  }

  private static String sentence(String what, @Nullable String reason) {
    return what + "." + (reason == null ? "" : " " + reason + ".");
  }
}
