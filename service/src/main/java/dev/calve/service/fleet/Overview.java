package dev.calve.service.fleet;

import dev.calve.core.api.JobView;
import dev.calve.core.api.PauseState;
import dev.calve.service.queue.Backlog;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The service and its catalog at a glance.
 *
 * @param policyError why the policy file, as it is now, is not in force
 * @param alarms the tables with which something has gone wrong since their cut-over
 * @param unpublished the status records that wait for Kafka
 */
public record Overview(
    String catalog,
    PauseState pause,
    @Nullable String policyError,
    @Nullable Integer maxCutoversPerDay,
    long cutoversToday,
    long alarms,
    @Nullable Instant lastSweep,
    Fleet.Sample total,
    List<Fleet.PhaseCount> phases,
    List<Fleet.FindingCount> findings,
    List<Fleet.Sample> samples,
    List<JobView> running,
    Backlog jobs,
    Backlog looks,
    long unpublished) {}
