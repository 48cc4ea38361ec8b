package dev.calve.engine.cutover;

import dev.calve.core.schema.Source;
import dev.calve.core.status.Progress;
import dev.calve.engine.Waits;
import dev.calve.engine.Work;
import dev.calve.engine.listing.Listing;
import dev.calve.engine.listing.Partitions;
import dev.calve.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;

/** Waits while a writer's staging folder is in use, but not for ever. */
final class WriterWait {
  private static final String QUIET_SECONDS = "calve.cutover.staging-quiet-seconds";
  private static final String WAIT_SECONDS = "calve.cutover.staging-wait-seconds";
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);

  private final Work work;
  private final Duration quiet;
  private final Instant deadline;

  WriterWait(Work work) {
    this.work = work;
    this.quiet = Duration.ofSeconds(work.number(QUIET_SECONDS, 30));
    this.deadline = Instant.now().plusSeconds(work.number(WAIT_SECONDS, 180));
  }

  Listing listingOnceQuiet(Source source, Partitions partitions) {
    while (true) {
      Listing listing = Listing.of(work.storage(), source, partitions);
      StoredFile staging = listing.staging();
      Instant now = Instant.now();
      if (staging == null
          || now.isAfter(deadline)
          || now.isAfter(Instant.ofEpochMilli(staging.modifiedMillis()).plus(quiet))) {
        return listing;
      }
      work.observer().progress(new Progress("waiting for a writer to finish", 0, 0));
      Waits.pause(LOOK_AGAIN);
    }
  }
}
