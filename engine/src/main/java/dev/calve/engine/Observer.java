package dev.calve.engine;

import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;

/** Follows a request while it runs. It is called on the request's own thread. */
public interface Observer {
  Observer NONE = new Observer() {};

  /** The table entered a passing phase, such as converting. */
  default void phase(TableStatus status) {}

  default void progress(Progress progress) {}

  /** The last call before the catalog entry changes. Throwing from it calls the change off. */
  default void beforeCommit() {}
}
