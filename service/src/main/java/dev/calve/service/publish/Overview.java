package dev.calve.service.publish;

import dev.calve.core.api.JobView;
import dev.calve.core.api.PauseState;
import dev.calve.core.finding.Code;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.ProposedWave;
import dev.calve.core.warehouse.Totals;
import dev.calve.service.reconcile.CatalogProbe;
import dev.calve.service.store.Backlog;
import dev.calve.service.store.TableTotals;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The service and its catalog at a glance. No count of tables includes views, snapshots or mirrors.
 *
 * @param policyError why the policy file, as it is now, is not in force
 * @param cutOverTables the tables of the last 24 hours' cut-overs
 * @param alarms the tables that have been damaged since their cut-over
 * @param alarmed the first ten of those
 * @param attention the tables that are blocked, have failed, or have a blocker
 * @param assessing whether the service assesses tables by itself
 * @param databases the 1,000 with the most tables, and so are {@code owners}
 * @param risks the codes that a request may accept
 * @param waiting the jobs that wait, due or not
 * @param unpublished the status records that wait for Kafka
 */
public record Overview(
    String catalog,
    CatalogProbe.CatalogHealth catalogHealth,
    PauseState pause,
    @Nullable String policyError,
    @Nullable Integer maxCutoversPerDay,
    long cutoversToday,
    long cutOverTables,
    long alarms,
    List<TableName> alarmed,
    long attention,
    @Nullable Instant lastSweep,
    boolean assessing,
    TableTotals.Sample total,
    Totals warehouse,
    List<Totals> databases,
    List<Totals> owners,
    List<ProposedWave> waves,
    List<TableTotals.PhaseCount> phases,
    List<TableTotals.FindingCount> findings,
    List<Code> risks,
    List<TableTotals.Sample> samples,
    List<JobView> running,
    long waiting,
    Backlog jobs,
    Backlog looks,
    long unpublished) {}
