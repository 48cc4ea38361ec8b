package dev.calve.engine.model;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Drives the engine with random sequences of {@link Step}s, and holds it to its {@link Promises}.
 * The properties {@code model.sequences} and {@code model.seed} give their number and the first
 * seed.
 */
class ModelTest {
  /** Iceberg's commits sleep while they wait for its worker pool, so sequences overlap. */
  private static final int AT_ONCE = 8;

  @Test
  void thePromisesHoldInEveryOrderOfEvents() throws Exception {
    long first = Long.getLong("model.seed", 0);
    long end = first + Long.getLong("model.sequences", 800);
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      List<Future<Sequence>> sequences =
          LongStream.range(first, end)
              .mapToObj(seed -> threads.submit(() -> Sequence.random(seed)))
              .toList();
      for (int i = 0; i < sequences.size(); i++) {
        Sequence sequence = sequences.get(i).get();
        if (sequence.broken() != null) {
          threads.shutdownNow();
          Sequence shortest = sequence.shortened();
          throw new AssertionError("Seed %d: %s".formatted(first + i, shortest), shortest.broken());
        }
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
