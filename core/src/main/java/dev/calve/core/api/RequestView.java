package dev.calve.core.api;

import dev.calve.core.status.TableStatus;
import dev.calve.core.warehouse.Tally;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's progress, and one page of its results.
 *
 * @param total how many tables it names
 * @param totals of the tables whose jobs are done
 * @param paused whether its queued jobs wait for the service to be resumed
 * @param running the jobs that run now, or wait to be tried again
 * @param jobs a page of all its jobs
 * @param tables the results of that page's finished jobs
 * @param next the {@code after} of the next page, if there is one
 */
public record RequestView(
    String id,
    JobState state,
    RequestBody request,
    String requestedBy,
    Instant createdAt,
    long total,
    long finished,
    JobCounts counts,
    Tally totals,
    boolean paused,
    List<JobView> running,
    List<JobView> jobs,
    List<TableStatus> tables,
    @Nullable String next) {}
