package dev.calve.engine.spark;

import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The mailbox that this work folder's last coordinator used, with the requests that it left there.
 * Not thread-safe: {@link JobClient} synchronizes.
 */
final class PreviousMailbox {
  /** A worker writes its heartbeat twice a second. The rest allows for clocks that disagree. */
  private static final Duration SILENCE = Duration.ofMinutes(1);

  /** A restarted service asks for its tables again well within this. */
  private static final Duration UNCLAIMED = Duration.ofMinutes(10);

  private final Storage storage;
  private final String pointerFile;
  private final Set<String> requests = new TreeSet<>();
  private final Instant since = Instant.now();

  PreviousMailbox(Storage storage, Path workDir) {
    this.storage = storage;
    // A worker of another release must not be taken over.
    this.pointerFile =
        "file:"
            + workDir
                .toAbsolutePath()
                .resolve(
                    "mailbox-"
                        + Envelope.VERSION
                        + "-"
                        + Objects.toString(
                            PreviousMailbox.class.getPackage().getImplementationVersion(), ""));
  }

  void remember(Mailbox mailbox) {
    requests.clear();
    storage.write(pointerFile, mailbox.folder().getBytes(StandardCharsets.UTF_8));
  }

  /**
   * The last mailbox, if its worker still runs. Otherwise it is deleted, so that a worker that
   * starts late exits.
   */
  Optional<Mailbox> take(String mailboxes) {
    Optional<Mailbox> last =
        storage
            .read(pointerFile)
            .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
            .filter(folder -> folder.matches(Pattern.quote(mailboxes) + "/[0-9a-f-]{36}"))
            .map(Mailbox::new);
    if (last.isEmpty()) {
      return last;
    }
    long recently = Instant.now().minus(SILENCE).toEpochMilli();
    if (storage.stat(last.get().coordinator()).isEmpty()
        || storage
            .stat(last.get().heartbeat())
            .filter(beat -> beat.modifiedMillis() > recently)
            .isEmpty()) {
      storage.delete(last.get().folder());
      return Optional.empty();
    }
    for (StoredFile request : storage.children(last.get().inbox())) {
      Mailbox.jobOf(request.name())
          .ifPresent(
              job -> {
                if (job.startsWith(SparkJobs.ANONYMOUS)) {
                  storage.delete(request.location());
                } else {
                  requests.add(job);
                }
              });
    }
    return last;
  }

  List<String> requests() {
    return List.copyOf(requests);
  }

  boolean claim(String request) {
    return requests.remove(request);
  }

  /** Cancels the requests that nobody has claimed in time. */
  void expire(Mailbox mailbox) {
    if (Instant.now().isAfter(since.plus(UNCLAIMED))) {
      requests.forEach(request -> storage.delete(mailbox.request(request)));
      requests.clear();
    }
  }
}
