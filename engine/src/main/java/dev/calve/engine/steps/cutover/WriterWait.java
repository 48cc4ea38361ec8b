package dev.calve.engine.steps.cutover;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import dev.calve.core.status.Progress;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Sleeper;
import dev.calve.engine.source.Listing;
import dev.calve.engine.source.Partitions;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Holds the cut-over while a Hive writer's staging folder is in use, or its transaction is open.
 *
 * @param quiet how long a staging folder must be untouched to count as abandoned
 */
public record WriterWait(
    SourceCatalog catalog,
    Storage storage,
    Lister lister,
    Clock clock,
    Sleeper sleeper,
    ProgressListener listener,
    Duration quiet,
    Duration longestWait) {
  private static final Duration POLL = Duration.ofSeconds(1);

  /**
   * A running task may buffer its rows for long. By default this gives it Hadoop's task timeout,
   * ten minutes.
   */
  private static final int QUIET_PERIODS_OF_A_TASK = 20;

  Instant deadline() {
    return clock.instant().plus(longestWait);
  }

  /** Lists the table once no write is under way. Blocks if one still is at the deadline. */
  Listing listWhenQuiet(
      Source source, Partitions partitions, Plan size, Instant deadline, Options options) {
    while (true) {
      Listing listing = lister.list(source, partitions, size);
      Optional<String> writing =
          listing.staging().stream()
              .filter(this::inUse)
              .findFirst()
              .map(WriterWait::stagingFolder)
              .or(() -> openTransaction(source));
      if (writing.isEmpty()) {
        return listing;
      }
      if (clock.instant().isAfter(deadline)) {
        BlockedException.unlessAccepted(
            List.of(
                Finding.blocker(
                    Code.WRITE_IN_PROGRESS,
                    "A write is still under way in %s after %s. It would finish as a Hive write, which Iceberg's readers do not see."
                        .formatted(writing.get(), Units.span(longestWait.toSeconds())),
                    "Ask again when it has ended, or, if its job is dead, delete that folder or abort that transaction. If you accept WRITE_IN_PROGRESS, run calve sync afterwards.")),
            options);
        return listing;
      }
      listener.progress(new Progress("waiting for a writer to finish", 0, 0));
      sleeper.sleep(POLL);
    }
  }

  private Optional<String> openTransaction(Source source) {
    return Optional.of(source.table())
        .filter(HiveTable::transactional)
        .flatMap(catalog::writeIds)
        .flatMap(ids -> ids.open().first())
        .map(writeId -> "the transaction with write id " + writeId);
  }

  private boolean inUse(StoredFile lastTouched) {
    Duration untouched =
        Duration.between(Instant.ofEpochMilli(lastTouched.modifiedMillis()), clock.instant());
    return untouched.compareTo(quiet) <= 0
        || (untouched.compareTo(quiet.multipliedBy(QUIET_PERIODS_OF_A_TASK)) <= 0
            && hasOpenTask(stagingFolder(lastTouched)));
  }

  /** Hadoop's committer gives each running task a folder, and removes it when the task ends. */
  private boolean hasOpenTask(String staging) {
    AtomicBoolean found = new AtomicBoolean();
    storage.walk(
        staging,
        entry -> found.compareAndSet(false, entry.location().contains("/_temporary/attempt_")));
    return found.get();
  }

  private static String stagingFolder(StoredFile staged) {
    List<String> path = List.of(staged.location().split("/", -1));
    return String.join(
        "/",
        path.subList(
            0,
            1
                + (int)
                    Math.min(
                        path.size() - 1,
                        path.stream().takeWhile(name -> !FolderListing.isStaging(name)).count())));
  }
}
