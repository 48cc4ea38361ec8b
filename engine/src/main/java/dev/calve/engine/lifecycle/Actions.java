package dev.calve.engine.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.convert.Assessment;
import dev.calve.engine.convert.Preflight;
import dev.calve.engine.cutover.Migration;
import dev.calve.engine.evolve.Evolver;
import dev.calve.engine.evolve.Explainer;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.rollback.Rollback;
import dev.calve.engine.runner.JobClient;
import dev.calve.engine.snapshot.Shadow;
import dev.calve.engine.snapshot.Shadowing;
import dev.calve.engine.watch.LostEntry;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/** Observes a table, and takes the steps that a request calls for from there. */
public final class Actions {
  /** How often a request starts over because a writer or another coordinator changed the table. */
  private static final int LOOKS = 5;

  private final Work work;
  private final Statuses statuses;

  public Actions(Work work) {
    this.work = work;
    this.statuses = new Statuses(work);
  }

  public TableStatus status() {
    return statuses.read();
  }

  public TableStatus run() {
    for (int look = 1; ; look++) {
      try {
        return act();
      } catch (Blocked blocked) {
        return blocked.on(status());
      } catch (CommitFailedException | JobClient.Outrun overtaken) {
        if (look == LOOKS) {
          throw CalveException.unavailable(
              "%s keeps changing: %s".formatted(work.table(), overtaken.getMessage()), overtaken);
        }
      } catch (CommitStateUnknownException unknown) {
        throw CalveException.unavailable(
            "The catalog did not say whether it changed %s. The table is readable either way; ask again to finish."
                .formatted(work.table()),
            unknown);
      }
    }
  }

  private TableStatus act() {
    Action action = work.request().action();
    Optional<Entry> found = work.catalog().find(work.table());
    if (found.isEmpty() && (action == Action.SYNC || action == Action.ROLLBACK)) {
      MigrationRecord record =
          MigrationRecord.ofDropped(work).orElseThrow(() -> Work.noSuchTable(work.table()));
      return reinstating(
          new LostEntry(
              work,
              record,
              record.attempts().build(requireNonNull(record.journal().standing().cutover()))));
    }
    Entry entry = found.orElseThrow(() -> Work.noSuchTable(work.table()));
    if (action == Action.EVOLVE) {
      return Evolver.run(work, entry.table(), status());
    }
    if (action == Action.EXPLAIN) {
      return Explainer.run(work, entry, status());
    }
    if (!entry.table().iceberg()) {
      return onHive(entry);
    }
    Optional<MigrationRecord> record =
        Marks.converted(entry.table()) ? MigrationRecord.of(work, entry.table()) : Optional.empty();
    if (record.isPresent()) {
      return new ConvertedActions(work, statuses, record.get()).run(entry).orElseGet(this::act);
    }
    if (action == Action.ROLLBACK || action == Action.VERIFY) {
      throw notConverted();
    }
    return status().withSummary("Already Iceberg: nothing to do.");
  }

  private TableStatus onHive(Entry entry) {
    Action action = work.request().action();
    if (EnumSet.of(Action.ASSESS, Action.MIGRATE, Action.SNAPSHOT).contains(action)
        && !entry.table().view()) {
      work.jobs().warmUp(work.options());
    }
    Optional<MigrationRecord> record = MigrationRecord.of(work, entry.table());
    if (record.isPresent()
        && record.get().journal().standing().rollingBack()
        && action != Action.ASSESS
        && !work.request().dryRun()) {
      Rollback.finish(record.get());
    }
    Optional<LostEntry> lost = record.flatMap(found -> LostEntry.of(work, found));
    if (lost.isPresent() && (action == Action.SYNC || action == Action.ROLLBACK)) {
      return reinstating(lost.get());
    }
    if (lost.isPresent() && lost.get().lastCommit().isPresent()) {
      Blocked.unlessAccepted(List.of(lost.get().revertedFinding(entry)), work.options());
    }
    Optional<Shadow> shadow = record.flatMap(found -> Shadow.find(work, found));
    if (shadow.isEmpty() && (action == Action.SYNC || action == Action.CUTOVER)) {
      throw Blocked.by(
          Code.NO_SNAPSHOT,
          "The table has no snapshot.",
          "Make one with calve snapshot, or convert it at once with calve migrate.");
    }
    return switch (action) {
      case ROLLBACK ->
          status().phase() == Phase.ROLLED_BACK
              ? status()
              : status().withSummary("The table is Hive: nothing to do.");
      case VERIFY ->
          shadow
              .map(found -> Reverification.of(work, found.build(), found.metadata(), status()))
              .orElseThrow(Actions::notConverted);
      case FINALIZE -> throw notConverted();
      default ->
          action == Action.ASSESS || work.request().dryRun()
              ? Assessment.of(work, entry, status())
              : building(entry, record, shadow);
    };
  }

  private TableStatus building(
      Entry entry, Optional<MigrationRecord> place, Optional<Shadow> shadow) {
    try {
      List<Finding> preflight = Preflight.check(work, entry);
      MigrationRecord record = place.orElseThrow();
      work.storage().createFolderLike(record.home().folder(), Source.of(entry.table()).location());
      Action action = work.request().action();
      if (shadow.isPresent() && (action == Action.SYNC || action == Action.SNAPSHOT)) {
        return new Shadowing(work, entry, record).sync(shadow.get(), preflight)
            ? status()
            : status().withSummary("The snapshot is current: nothing to do.");
      }
      work.observer().phase(statuses.plain(entry.table()).withPhase(Phase.CONVERTING));
      if (action == Action.SNAPSHOT) {
        new Shadowing(work, entry, record).create(preflight);
        return status();
      }
      return new Migration(work, entry, record)
          .run(preflight)
          .map(statuses::justListed)
          .orElseGet(this::status);
    } catch (Blocked blocked) {
      note(entry, place, Phase.BLOCKED, blocked.findings(), blocked.plan());
      throw blocked;
    } catch (CalveException failure) {
      // A rival that wins the cut-over clears this attempt's files away.
      if (failure.kind() == CalveException.Kind.FAILED && !Thread.currentThread().isInterrupted()) {
        note(
            entry,
            place,
            Phase.FAILED,
            List.of(TableStatus.failure(CalveException.describe(failure))),
            null);
      }
      throw failure;
    }
  }

  /**
   * Keeps a setback for {@code status}, unless calve must not write there or the entry has moved
   * on.
   */
  private void note(
      Entry entry,
      Optional<MigrationRecord> place,
      Phase phase,
      List<Finding> findings,
      @Nullable Plan plan) {
    Entry now = work.entry();
    if (!now.version().equals(entry.version())) {
      throw new CommitFailedException(
          "The catalog entry of %s was changed by someone else.", work.table());
    }
    String location = Source.of(entry.table()).location();
    boolean keepOut =
        findings.stream()
            .anyMatch(
                finding ->
                    Set.of(Code.UNSAFE_ROOT, Code.OPTED_OUT, Code.VIEW).contains(finding.code()));
    place
        .filter(record -> !keepOut && !location.isEmpty() && !record.home().overlaps(location))
        .ifPresent(
            record -> {
              try {
                work.storage().createFolderLike(record.home().folder(), location);
                record.journal().addSetback(phase, findings, plan, entry);
              } catch (CalveException ignored) {
                // The caller gets the setback itself, which matters more than this failure to note
                // it.
              }
            });
  }

  private TableStatus reinstating(LostEntry lost) {
    if (work.request().dryRun()) {
      return status()
          .withSummary(
              "Would bring back the Iceberg table as of its last commit, and go on from there.");
    }
    lost.reinstate();
    return act();
  }

  static Blocked notConverted() {
    return Blocked.by(
        Code.NOT_CONVERTED,
        "calve has not converted this table.",
        "Check the name. If it was converted with --root, give the same root.");
  }
}
