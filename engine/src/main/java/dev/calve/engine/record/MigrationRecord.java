package dev.calve.engine.record;

import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.Optional;

/** A table's record, open. It may not exist yet. */
public record MigrationRecord(
    RecordLocation location,
    Journal journal,
    Attempts attempts,
    RollbackPlans rollbacks,
    MirrorFiles mirrors) {
  public static MigrationRecord at(Storage storage, RecordLocation location, Clock clock) {
    return new MigrationRecord(
        location,
        new Journal(storage, location, clock),
        new Attempts(storage, location),
        new RollbackPlans(storage, location),
        new MirrorFiles(storage, location));
  }

  /**
   * The last finished build of a conversion that broke off, unless another coordinator deleted it.
   */
  public Optional<Build> resumable() {
    return Optional.ofNullable(journal.state().resume()).flatMap(attempts::find);
  }

  /** The build of the conversion that the journal holds to be in force. */
  public Optional<Build> cutover() {
    return Optional.ofNullable(journal.state().cutover()).map(attempts::build);
  }

  public boolean exists() {
    return journal.last().isPresent();
  }
}
