package dev.calve.service.store;

import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.api.JobView;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One request's or the policy's work on one table. The API and the database call it a job.
 *
 * @param requestId null for the policy's task, whose action is decided again when it starts
 * @param attempts how often it has been started
 * @param lengthy whether it is known to take long
 */
public record Task(
    long id,
    @Nullable String requestId,
    String name,
    String action,
    boolean dryRun,
    JobState state,
    int attempts,
    boolean lengthy,
    boolean cancelling,
    @Nullable Instant startedAt,
    @Nullable String progress,
    @Nullable Long secondsLeft,
    @Nullable String error,
    boolean wrongUsage,
    @Nullable String result) {

  public TableName table() {
    return TableName.parse(name);
  }

  /** Whether the reconciler must leave the status alone. A running policy task calls it itself. */
  public boolean ownsStatus() {
    return attempts > 0 && (requestId != null || state == JobState.QUEUED);
  }

  public JobView view() {
    return new JobView(
        id,
        requestId,
        table(),
        action,
        dryRun,
        state,
        attempts,
        startedAt,
        progress == null ? null : Json.read(progress, Progress.class),
        secondsLeft,
        error,
        wrongUsage);
  }

  public Optional<TableStatus> outcome() {
    return Optional.ofNullable(result).map(json -> Json.read(json, TableStatus.class));
  }
}
