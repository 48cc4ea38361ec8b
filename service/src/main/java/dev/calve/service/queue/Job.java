package dev.calve.service.queue;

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
 * A job's row.
 *
 * @param requestId null for the policy's job, which is decided anew when its turn comes
 * @param attempts how often it has been started
 * @param lengthy whether it is known to take long
 */
public record Job(
    long id,
    @Nullable String requestId,
    String name,
    String action,
    JobState state,
    int attempts,
    boolean lengthy,
    boolean cancelling,
    @Nullable Long startedAt,
    @Nullable String progress,
    @Nullable Long secondsLeft,
    @Nullable String error,
    boolean wrongUsage,
    @Nullable String result) {

  public TableName table() {
    return TableName.parse(name);
  }

  public JobView view() {
    return new JobView(
        id,
        requestId,
        table(),
        action,
        state,
        attempts,
        startedAt == null ? null : Instant.ofEpochMilli(startedAt),
        progress == null ? null : Json.read(progress, Progress.class),
        secondsLeft,
        error,
        wrongUsage);
  }

  public Optional<TableStatus> outcome() {
    return Optional.ofNullable(result).map(json -> Json.read(json, TableStatus.class));
  }
}
