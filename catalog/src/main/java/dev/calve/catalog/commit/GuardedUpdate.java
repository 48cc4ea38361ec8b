package dev.calve.catalog.commit;

import dev.calve.core.CalveException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * Reads an entry, checks it and writes it. Whatever goes wrong with the write, only another reading
 * says what became of it: catalogs also report failures after they have committed.
 *
 * @param subject what is updated, for messages
 * @param applied whether the entry shows the update; asked only after a write
 * @param guard whether the entry is still as the caller knew it
 * @param <T> the catalog's form of an entry
 */
public record GuardedUpdate<T>(
    Object subject,
    Supplier<Optional<T>> read,
    Predicate<T> applied,
    Predicate<Optional<T>> guard) {
  private static final int ATTEMPTS = 4;

  /** The catalog refused a write because the entry changed since it was read. */
  public static final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Overtaken(Throwable cause) {
      super(cause);
    }
  }

  /** No reply came, so the write may have happened, or may yet. */
  public static final class Unanswered extends CalveException {
    private static final long serialVersionUID = 1L;

    public Unanswered(String message, Throwable cause) {
      super(Kind.UNAVAILABLE, message, cause);
    }
  }

  /** Changes an entry that exists. */
  public void alter(Consumer<T> write) {
    run(entry -> write.accept(entry.orElseThrow()));
  }

  public void create(Runnable write) {
    run(none -> write.run());
  }

  private void run(Consumer<Optional<T>> write) {
    Optional<T> entry = read.get();
    Unanswered open = null;
    for (int attempt = 1; guard.test(entry); attempt++) {
      if (attempt > ATTEMPTS) {
        if (open != null) {
          throw new CommitStateUnknownException(open);
        }
        break;
      }
      RuntimeException failure;
      try {
        write.accept(entry);
        return;
      } catch (Overtaken | CalveException e) {
        failure = e;
      }
      if (failure instanceof Unanswered unanswered) {
        open = unanswered;
        Backoff.beforeAttempt(attempt + 1);
      }
      try {
        entry = read.get();
        if (entry.filter(applied).isPresent()) {
          return;
        }
      } catch (RuntimeException unreadable) {
        failure.addSuppressed(unreadable);
        throw new CommitStateUnknownException(failure);
      }
      if (!(failure instanceof Unanswered || failure instanceof Overtaken)) {
        throw open == null ? failure : new CommitStateUnknownException(failure);
      }
    }
    throw changed(subject);
  }

  public static CommitFailedException changed(Object subject) {
    return new CommitFailedException(
        "The catalog entry of %s was changed by someone else.", subject);
  }
}
