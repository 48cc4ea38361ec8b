package dev.calve.engine.cutover;

import dev.calve.core.Units;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.engine.Blocked;
import dev.calve.engine.Waits;
import dev.calve.engine.Work;
import dev.calve.engine.listing.Listing;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.snapshot.Shadow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What follows the swap. Any coordinator can do it, also after a crash. */
public final class Completion {
  private static final int ROUNDS = 3;

  /** Long enough for a writer that saw Hive an instant before the swap to land its file. */
  private static final Duration LANDING = Duration.ofMillis(500);

  private final Work work;
  private final MigrationRecord record;

  public Completion(Work work, MigrationRecord record) {
    this.work = work;
    this.record = record;
  }

  /** Returns the table if its last listing showed nothing that it lacks. */
  public Optional<Converted> run() {
    Converted table = Converted.load(work, record);
    if (Guards.unfenced(table)) {
      // A fence that was to follow the swap may never have come.
      Guards.raise(table);
      table = Converted.load(work, record);
    }
    TableName snapshot = record.journal().standing().snapshot();
    if (snapshot != null && Shadow.follows(work, snapshot)) {
      // It shares the Iceberg folder, which some engines delete with a table.
      work.catalog().unregister(snapshot);
    }
    List<Finding> setback = List.of();
    boolean busy = hadAWriter(table.cutover());
    boolean current = false;
    try {
      for (int round = 0; round < ROUNDS; round++) {
        if (busy) {
          Waits.pause(LANDING);
        }
        Partitions partitions = table.partitions(true);
        current =
            Listing.of(work.storage(), table.build().capture().source(), partitions)
                .matches(table.build().mirror());
        if (current) {
          break;
        }
        busy = true;
        new CatchUp(work, table).takeIn(partitions, true);
        table = Converted.load(work, record);
      }
    } catch (Blocked blocked) {
      // The table is Iceberg all the same. Its status shows the late files until a sync takes them
      // in.
      setback = blocked.findings();
    }
    Build cutover = table.cutover();
    Evidence evidence = table.build().evidence();
    record.attempts().discardAbandoned(table.build().id());
    if (!cutover.id().equals(record.journal().standing().cutover())) {
      record
          .journal()
          .add(
              Phase.CONVERTED,
              "Converted %s with %s."
                  .formatted(
                      Units.count(evidence.files(), "file"), Units.count(evidence.rows(), "row")),
              standing -> standing.converted(cutover.id()));
    }
    if (!setback.isEmpty()) {
      record.journal().addSetback(Phase.CONVERTED, setback, null, table.entry());
    }
    return current ? Optional.of(table) : Optional.empty();
  }

  /** A quick build can fit between two files of a writer, and so need no second round. */
  private static boolean hadAWriter(Build cutover) {
    Instant lastWrite = cutover.plan().lastWrite();
    return cutover.parent() != null
        || (lastWrite != null && lastWrite.isAfter(cutover.capture().at().minus(LANDING)));
  }
}
