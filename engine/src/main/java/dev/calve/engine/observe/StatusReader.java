package dev.calve.engine.observe;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.finding.Severity;
import dev.calve.core.lifecycle.Operation;
import dev.calve.core.lifecycle.TableState;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.evolve.LastEvolution;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.JournalEntry;
import dev.calve.engine.views.ViewReport;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts an observed table into the words of its public status. */
public record StatusReader(
    String catalogName,
    SourceCatalog catalog,
    Storage storage,
    Watch watch,
    ViewReport views,
    Clock clock) {

  /** The status from the catalog and the record alone. */
  public TableStatus withoutListing(Observed table) {
    return status(table, false);
  }

  /** The same with what a listing of the table's files finds. */
  public TableStatus read(Observed table) {
    return status(table, true);
  }

  /**
   * The status to report while a step runs. A Hive table's earlier findings are outdated by then.
   */
  public TableStatus during(Operation operation, Observed table) {
    HiveTable entry = table.entry().table();
    return (entry.iceberg()
            ? withoutListing(table)
            : TableStatus.of(catalogName, entry, clock.instant()))
        .withPhase(operation.passingPhase().orElse(table.state().phase()));
  }

  private TableStatus status(Observed table, boolean list) {
    TableState state = table.state();
    HiveTable entry =
        table
            .foundEntry()
            .orElseGet(() -> table.record().cutover().orElseThrow().capture().entry())
            .table();
    List<JournalEntry> journal =
        table.foundRecord().map(record -> record.journal().recent()).orElse(List.of());
    Optional<Build> build =
        table
            .foundConversion()
            .map(ConvertedTable::build)
            .or(
                () ->
                    table
                        .snapshot()
                        .filter(found -> state instanceof TableState.Snapshotted)
                        .map(SnapshotTable::build));
    TableStatus status =
        withHistory(
            TableStatus.of(catalogName, entry, clock.instant()).withPhase(state.phase()),
            journal,
            entry);
    Optional<JournalEntry> setback =
        table
            .foundRecord()
            .flatMap(record -> record.journal().last())
            .filter(
                last ->
                    table
                        .foundEntry()
                        .filter(found -> found.version().equals(last.entryVersion()))
                        .isPresent());
    status =
        status
            .withRollBack(state.canRollBack())
            .withPlan(build.map(Build::plan).or(() -> setback.map(JournalEntry::plan)).orElse(null))
            .withEvidence(build.map(Build::evidence).orElse(null))
            .withFindings(Finding.accepting(findings(table, setback, list), Set.of()))
            .withSummary(summary(state, journal));
    status =
        status.adding(build.flatMap(found -> found.plan().timestampWarning()).stream().toList());
    return withViews(withMirror(status, table), table);
  }

  private TableStatus withViews(TableStatus status, Observed table) {
    return table
        .foundConversion()
        .filter(found -> !(table.state() instanceof TableState.Swapped))
        .map(
            found ->
                views.converted(
                    status, found.record().location(), found.cutover(), found::convertedAt))
        .orElseGet(() -> views.listed(status));
  }

  private TableStatus withMirror(TableStatus status, Observed table) {
    Optional<MirrorTable> mirror =
        table
            .foundRecord()
            .filter(record -> record.journal().state().era() > 0)
            .flatMap(record -> MirrorTable.find(catalog, record));
    return mirror
        .map(
            found ->
                table
                    .foundConversion()
                    .map(
                        converted ->
                            status.withMirror(found.status(converted.metadata(), clock.instant())))
                    .orElseGet(() -> status.adding(List.of(found.stopped()))))
        .orElse(status);
  }

  private List<Finding> findings(Observed table, Optional<JournalEntry> setback, boolean list) {
    TableState state = table.state();
    List<Finding> findings = new ArrayList<>(state.findings());
    if (state instanceof TableState.Converted) {
      ConvertedTable converted = table.converted();
      findings.addAll(list ? watch.findings(converted) : watch.findingsWithoutListing(converted));
      if (Finding.anyBlocks(findings)) {
        table.record().journal().last().ifPresent(last -> findings.addAll(last.findings()));
      }
      findings.addAll(converted.build().findings());
    } else if (state instanceof TableState.Swapped) {
      findings.addAll(table.converted().build().findings());
    } else if (state instanceof TableState.Snapshotted) {
      SnapshotTable snapshot = table.snapshot().orElseThrow();
      findings.addAll(setback.map(JournalEntry::findings).orElse(snapshot.build().findings()));
      if (findings.stream().noneMatch(finding -> finding.code() == Code.SNAPSHOT_WRITTEN)
          && snapshot.written(storage)) {
        findings.add(snapshot.writtenFinding(Severity.WARNING));
      }
    } else if (list
        && (state instanceof TableState.Unsettled || state instanceof TableState.Restored)) {
      watch.leftovers(table).finding().ifPresent(findings::add);
    }
    table
        .foundConversion()
        .flatMap(found -> Pointer.target(found.entry().table()))
        .ifPresent(
            url ->
                findings.add(
                    Finding.info(
                        Code.MOVED,
                        "The table is in the catalog %s, and its old entry only points there."
                            .formatted(url),
                        "Read and write it there. Keep the old entry until the table is finalized.")));
    table
        .foundConversion()
        .flatMap(found -> HiveKeys.outsideSpec(found.metadata(), found.build().capture().source()))
        .or(
            () ->
                table
                    .snapshot()
                    .flatMap(
                        found ->
                            HiveKeys.outsideSpec(
                                found.metadata(), found.build().capture().source())))
        .ifPresent(findings::add);
    return findings;
  }

  private static @Nullable String summary(TableState state, List<JournalEntry> journal) {
    if (state instanceof TableState.OtherIceberg other && other.snapshotOf() != null) {
      return "The snapshot of " + other.snapshotOf() + ".";
    }
    if (state instanceof TableState.Mirror mirror) {
      return "The mirror of " + mirror.source() + ".";
    }
    if (state instanceof TableState.Swapped) {
      return "The cut-over has not finished. Run calve migrate again, if it is not running.";
    }
    return journal.isEmpty() || state.phase() == Phase.HIVE
        ? null
        : journal.get(journal.size() - 1).message();
  }

  /** The journal's entries, and the last evolution, which the table itself records. */
  private static TableStatus withHistory(
      TableStatus status, List<JournalEntry> journal, HiveTable entry) {
    List<HistoryEntry> history = new ArrayList<>();
    journal.forEach(step -> history.add(new HistoryEntry(step.at(), step.phase(), step.message())));
    LastEvolution.of(entry.properties())
        .filter(last -> entry.iceberg())
        .ifPresent(
            last -> {
              history.add(last.historyEntry());
              history.sort(Comparator.comparing(HistoryEntry::at));
            });
    if (journal.isEmpty()) {
      return status.withHistory(status.sequence(), status.updatedAt(), history);
    }
    JournalEntry last = journal.get(journal.size() - 1);
    return status.withHistory(last.number(), last.at(), history);
  }
}
