package dev.calve.engine.api;

import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;

/** Follows a request while it runs. It is called on the request's own thread. */
public interface ProgressListener {
  ProgressListener NONE = new ProgressListener() {};

  /** The table entered a passing phase, such as converting. */
  default void phase(TableStatus status) {}

  default void progress(Progress progress) {}

  /** The last call before each write to the catalog. Throwing from it calls the write off. */
  default void beforeCommit() {}

  /** Precedes {@link #beforeCommit} when the write turns a Hive table into Iceberg. */
  default void beforeCutOver() {}
}
