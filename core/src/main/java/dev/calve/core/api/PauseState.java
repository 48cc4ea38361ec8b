package dev.calve.core.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Whether new work may start, and if not, who stopped it. */
public record PauseState(
    boolean paused, @Nullable String by, @Nullable String reason, @Nullable Instant since) {
  public static final PauseState RUNNING = new PauseState(false, null, null, null);
}
