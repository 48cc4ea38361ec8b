package dev.calve.engine.record;

import dev.calve.catalog.api.Entry;
import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.lifecycle.TableState;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.table.TableName;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.Documents;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * A table's history, in numbered write-once files. An instance shows it as of its first reading and
 * its own entries.
 *
 * <p>Adding an entry throws {@link CommitFailedException} if another coordinator has since
 * converted, finalized or begun to roll back the table.
 */
public final class Journal {
  private static final int HISTORY = 30;
  private static final String BUILT = "Built the snapshot ";

  private final Storage storage;
  private final String folder;
  private final Clock clock;
  private final Map<String, JournalEntry> read = new HashMap<>();
  private @Nullable List<String> files;

  Journal(Storage storage, RecordLocation location, Clock clock) {
    this.storage = storage;
    this.folder = location.records() + "/steps";
    this.clock = clock;
  }

  /** The last 30 entries, oldest first. */
  public List<JournalEntry> recent() {
    return last(HISTORY);
  }

  public List<JournalEntry> all() {
    return last(Integer.MAX_VALUE);
  }

  public Optional<JournalEntry> last() {
    return last(1).stream().findFirst();
  }

  public JournalState state() {
    return last().map(JournalEntry::state).orElse(JournalState.NONE);
  }

  /** When the last conversion finished. It reads back as far as that. */
  public Optional<Instant> convertedAt() {
    long era = state().era();
    Instant at = null;
    for (int back = 1; era > 0 && back <= files().size(); back++) {
      JournalEntry entry = last(back).get(0);
      if (entry.state().era() != era) {
        break;
      }
      at = entry.at();
    }
    return Optional.ofNullable(at);
  }

  /** Whether the last conversion was finalized. */
  public boolean finalized() {
    return state().era() > 0
        && state().cutover() == null
        && recent().stream()
            .anyMatch(
                entry -> entry.phase() == Phase.FINALIZED && entry.state().era() == state().era());
  }

  /** Reads the journal again, and throws if another coordinator has taken the table further. */
  public void requireCurrent() {
    JournalState known = state();
    int seen = files().size();
    files = null;
    // A rollback that was undone again has moved files meanwhile, so every new entry counts.
    if (!last(files().size() - seen).stream().allMatch(entry -> entry.state().sameStage(known))) {
      throw new CommitFailedException("Another coordinator has taken the table further.");
    }
  }

  /** Notes a conversion's progress, and the build that a later run can go on from. */
  public void converting(String message, @Nullable String build) {
    add(Phase.CONVERTING, message, state -> state.resumingFrom(build));
  }

  /** Keeps the build that a later run can go on from. */
  public void cancelled(Phase phase) {
    add(phase, "The conversion was stopped.", UnaryOperator.identity());
  }

  /** Notes a snapshot that is about to be registered. */
  public void snapshotBuilt(
      TableName name, @Nullable String layout, @Nullable String target, long files) {
    add(
        Phase.SHADOWING,
        BUILT
            + "%s%s from %s."
                .formatted(name, target == null ? "" : " in " + target, Units.count(files, "file")),
        state -> state.withSnapshot(name, layout, target));
  }

  /** How many coordinators have set out to register a snapshot since the last conversion. */
  public long snapshotsBuilt() {
    return recent().stream()
        .filter(entry -> entry.state().era() == state().era() && entry.message().startsWith(BUILT))
        .count();
  }

  public void snapshotted(String message, TableName name, @Nullable String layout) {
    add(Phase.SHADOWING, message, state -> state.withSnapshot(name, layout, state.snapshotIn()));
  }

  /** The target is the REST catalog that has the table by now, if one does. */
  public void converted(String message, String build, @Nullable String target) {
    add(Phase.CONVERTED, message, state -> state.converted(build).movedTo(target));
  }

  public void moved(String target) {
    add(
        state().cutover() == null ? Phase.FINALIZED : Phase.CONVERTED,
        "Moved to %s.".formatted(target),
        state -> state.cutover() == null ? state : state.movedTo(target));
  }

  /** Notes work on a converted table that leaves its state as it was. */
  public void repaired(String message) {
    add(Phase.CONVERTED, message, UnaryOperator.identity());
  }

  /** Sets the claim of a rollback, or clears it. */
  public void rollingBack(String message, @Nullable RollbackClaim claim) {
    add(Phase.CONVERTED, message, state -> state.withRollback(claim));
  }

  public void rolledBack(String message, boolean settled) {
    add(
        Phase.ROLLED_BACK,
        message,
        state -> state.released(settled && (state.settled() || state.era() == 1)));
  }

  /**
   * Notes that a renamed table is rolled back under this name. A slow coordinator may repeat it.
   */
  public void arrived(String message) {
    add(Phase.ROLLED_BACK, message, UnaryOperator.identity());
  }

  /** Frees the record of a table that was rolled back under another name. */
  public void leftAs(TableName name) {
    add(Phase.HIVE, "Rolled back to Hive as %s.".formatted(name), state -> state.released(true));
  }

  /** Sets the plan by which a rolled-back table is settled, or clears it. */
  public void settling(String message, @Nullable String plan, boolean done) {
    add(Phase.ROLLED_BACK, message, state -> state.withSettling(plan, done));
  }

  public void finalized(String message) {
    add(Phase.FINALIZED, message, state -> state.released(true));
  }

  /** Notes why a request did not go through. */
  public void stopped(List<Finding> findings, @Nullable Plan plan, Entry entry) {
    String message =
        findings.stream()
            .filter(Finding::blocks)
            .map(finding -> finding.code().name())
            .distinct()
            .collect(Collectors.joining(", ", "Stopped by ", "."));
    TableState state =
        entry.table().iceberg() ? new TableState.Converted(true) : new TableState.Stopped(findings);
    add(state.phase(), message, findings, plan, entry.version(), UnaryOperator.identity());
  }

  private void add(Phase phase, String message, UnaryOperator<JournalState> change) {
    add(phase, message, List.of(), null, null, change);
  }

  private void add(
      Phase phase,
      String message,
      List<Finding> findings,
      @Nullable Plan plan,
      @Nullable String version,
      UnaryOperator<JournalState> change) {
    while (true) {
      long number = last().map(JournalEntry::number).orElse(0L) + 1;
      JournalEntry entry =
          new JournalEntry(
              number,
              clock.instant(),
              phase,
              message,
              findings,
              plan,
              version,
              change.apply(state()));
      String file = String.format(Locale.ROOT, "%s/%010d.json", folder, number);
      if (Documents.writeOnce(storage, file, entry)) {
        read.put(file, entry);
        files().add(file);
        return;
      }
      requireCurrent();
    }
  }

  private List<JournalEntry> last(int most) {
    return files().stream()
        .skip(Math.max(0, files().size() - most))
        .map(
            file ->
                read.computeIfAbsent(
                    file, absent -> Documents.read(storage, file, JournalEntry.class)))
        .toList();
  }

  private List<String> files() {
    if (files == null) {
      files =
          storage.children(folder).stream()
              .filter(file -> file.name().matches("\\d+\\.json"))
              .map(StoredFile::location)
              .sorted()
              .collect(Collectors.toCollection(ArrayList::new));
    }
    return files;
  }
}
