package dev.calve.storage.source;

import dev.calve.core.CalveException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Overlaps requests whose time is mostly waiting: listings and footer reads on remote storage. */
public final class ConcurrentRequests {
  private static final int THREADS = 64;
  private static final ExecutorService POOL =
      Executors.newFixedThreadPool(
          THREADS,
          work -> {
            Thread thread = new Thread(work, "calve-io");
            thread.setDaemon(true);
            return thread;
          });

  private ConcurrentRequests() {}

  /** Applies a function to each item, in order. On a local disk, threads would gain nothing. */
  public static <T, R> Iterator<R> map(
      Iterator<T> items, Function<T, String> location, Function<T, R> function) {
    return new Iterator<>() {
      private final Deque<Future<R>> started = new ArrayDeque<>();

      @Override
      public boolean hasNext() {
        return !started.isEmpty() || items.hasNext();
      }

      @Override
      public R next() {
        while (started.size() < THREADS && items.hasNext()) {
          T item = items.next();
          if (started.isEmpty() && location.apply(item).startsWith("file:")) {
            return function.apply(item);
          }
          started.add(POOL.submit(() -> function.apply(item)));
        }
        return await(started.remove());
      }
    };
  }

  private static <R> R await(Future<R> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.failed("Cancelled.", e);
    }
  }
}
