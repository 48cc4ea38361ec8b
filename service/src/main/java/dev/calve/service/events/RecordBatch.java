package dev.calve.service.events;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects a topic's records, and stores what they say together. Not thread-safe. */
public interface RecordBatch {
  /** Adds a record. Returns the reason if it is a dead letter. */
  Optional<String> add(byte @Nullable [] record);

  int pending();

  /** Once this returns, the records need not be read again. If it fails, they are kept. */
  void store();

  /** Called when every record that the consumer's partitions hold is stored. */
  default void caughtUp() {}
}
