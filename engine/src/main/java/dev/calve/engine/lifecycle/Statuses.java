package dev.calve.engine.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.Entry;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.finding.Severity;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.evolve.Evolver;
import dev.calve.engine.listing.Drift;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.Step;
import dev.calve.engine.snapshot.Shadow;
import dev.calve.engine.watch.LostEntry;
import dev.calve.engine.watch.Watch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Derives a table's status from the catalog and its record, so that every coordinator agrees. */
final class Statuses {
  private static final int HISTORY = 30;

  private final Work work;

  Statuses(Work work) {
    this.work = work;
  }

  TableStatus read() {
    Optional<Entry> entry = work.catalog().find(work.table());
    if (entry.isEmpty()) {
      MigrationRecord record =
          MigrationRecord.ofDropped(work).orElseThrow(() -> Work.noSuchTable(work.table()));
      HiveTable last =
          record
              .attempts()
              .build(requireNonNull(record.journal().standing().cutover()))
              .capture()
              .entry()
              .table();
      return withHistory(plain(last), record.journal().recent(HISTORY))
          .withPhase(Phase.BLOCKED)
          .withFindings(List.of(LostEntry.droppedFinding()))
          .withRollBack(true);
    }
    HiveTable table = entry.get().table();
    Optional<MigrationRecord> record =
        table.iceberg() && !Marks.converted(table)
            ? Optional.empty()
            : MigrationRecord.of(work, table);
    TableStatus status = plain(table);
    if (record.isPresent()) {
      List<Step> steps = record.get().journal().recent(HISTORY);
      status =
          table.iceberg()
              ? converted(withHistory(status, steps), table, record.get())
              : hive(withHistory(status, steps), entry.get(), record.get(), steps);
    }
    return table.iceberg() ? Evolver.withHistory(status, table.properties()) : status;
  }

  /** Of a table whose files were found a moment ago to be those that it has taken in. */
  TableStatus justListed(Converted table) {
    HiveTable entry = table.entry().table();
    return Evolver.withHistory(
        converted(
            withHistory(plain(entry), table.record().journal().recent(HISTORY)),
            table,
            Drift::none),
        entry.properties());
  }

  TableStatus plain(HiveTable table) {
    String source = table.properties().get(Marks.SNAPSHOT_OF);
    return TableStatus.of(work.settings().catalogName(), table, Instant.now())
        .withSummary(source == null ? null : "The snapshot of " + source + ".");
  }

  private static TableStatus withHistory(TableStatus status, List<Step> steps) {
    if (steps.isEmpty()) {
      return status;
    }
    Step last = steps.get(steps.size() - 1);
    return status
        .withHistory(
            last.number(),
            last.at(),
            steps.stream()
                .map(step -> new HistoryEntry(step.at(), step.phase(), step.message()))
                .toList())
        .withSummary(last.message());
  }

  private TableStatus converted(TableStatus status, HiveTable entry, MigrationRecord record) {
    if (LostEntry.metadataLost(work.storage(), entry)) {
      return status
          .withPhase(Phase.CONVERTED)
          .withRollBack(!entry.properties().containsKey(Marks.FINALIZED))
          .withFindings(List.of(LostEntry.metadataFinding()));
    }
    Converted table = Converted.load(work, record);
    return converted(status, table, table::drift);
  }

  private TableStatus converted(TableStatus status, Converted table, Supplier<Drift> drift) {
    MigrationRecord record = table.record();
    TableStatus built = showing(status, table.build());
    if (table.finalized()) {
      return built.withPhase(Phase.FINALIZED).withFindings(List.of());
    }
    if (!table.cutover().id().equals(record.journal().standing().cutover())) {
      return built
          .withPhase(Phase.CONVERTING)
          .withRollBack(true)
          .withSummary(
              "The cut-over has not finished. Run calve migrate again, if it is not running.");
    }
    List<Finding> findings = new ArrayList<>(Watch.findings(table, drift.get()));
    if (Finding.anyBlocks(findings)) {
      record.journal().last().ifPresent(step -> findings.addAll(step.findings()));
    }
    findings.addAll(built.findings());
    return built
        .withPhase(Phase.CONVERTED)
        .withRollBack(true)
        .withFindings(Finding.accepting(findings, Set.of()));
  }

  private TableStatus hive(
      TableStatus status, Entry entry, MigrationRecord record, List<Step> steps) {
    if (steps.isEmpty()) {
      return status;
    }
    Step last = steps.get(steps.size() - 1);
    if (last.standing().rollingBack()) {
      return status.withPhase(Phase.ROLLED_BACK);
    }
    Optional<LostEntry> lost = LostEntry.of(work, record);
    if (lost.isPresent()) {
      return status
          .withPhase(Phase.BLOCKED)
          .withFindings(List.of(lost.get().revertedFinding(entry)))
          .withRollBack(lost.get().sameTable(entry));
    }
    boolean setback = entry.version().equals(last.entryVersion());
    Optional<Shadow> shadow = Shadow.find(work, record);
    if (shadow.isPresent()) {
      List<Finding> findings =
          new ArrayList<>(setback ? last.findings() : shadow.get().build().findings());
      if (findings.stream().noneMatch(finding -> finding.code() == Code.SNAPSHOT_WRITTEN)
          && shadow.get().written()) {
        findings.add(shadow.get().writtenFinding(Severity.WARNING));
      }
      return showing(status, shadow.get().build())
          .withPhase(Phase.SHADOWING)
          .withFindings(Finding.accepting(findings, Set.of()));
    }
    if (setback) {
      return status.withPhase(last.phase()).withFindings(last.findings()).withPlan(last.plan());
    }
    return switch (last.phase()) {
      case ROLLED_BACK, CONVERTING -> status.withPhase(last.phase());
      default -> status.withSummary(null);
    };
  }

  private static TableStatus showing(TableStatus status, Build build) {
    return status
        .withPlan(build.plan())
        .withEvidence(build.evidence())
        .withFindings(Finding.accepting(build.findings(), Set.of()));
  }
}
