package dev.calve.core.api;

import dev.calve.core.status.Progress;
import dev.calve.core.table.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The work on one table.
 *
 * @param request null for work that the policy started
 * @param secondsLeft of the current step, at its pace so far
 * @param error why the last attempt failed
 * @param wrongUsage whether it failed because the request does not fit the table
 */
public record JobView(
    long id,
    @Nullable String request,
    TableName table,
    String action,
    boolean dryRun,
    JobState state,
    int attempts,
    @Nullable Instant startedAt,
    @Nullable Progress progress,
    @Nullable Long secondsLeft,
    @Nullable String error,
    boolean wrongUsage) {}
