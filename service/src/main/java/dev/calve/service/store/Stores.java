package dev.calve.service.store;

import dev.calve.core.settings.CalveSettings;
import dev.calve.service.config.ServiceSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** The database, and the class for each kind of row in it. */
public record Stores(
    Database database,
    Clock clock,
    Leases leases,
    SharedValues values,
    Outbox outbox,
    NoticeOutbox notices,
    ClientStore clients,
    CalmTimes calmTimes,
    TableStore tables,
    TableSearch search,
    Freshness freshness,
    ReconcileQueue reconcileQueue,
    TaskQueue tasks,
    RequestStore requests,
    WorkLimits limits,
    RequestSummaries summaries,
    AuditLog audit,
    TableTotals totals) {

  /** The clock ticks in milliseconds, as the database stores times. */
  public static Stores on(Database database, ServiceSettings settings, Clock source) {
    Clock clock = Clock.tick(source, Duration.ofMillis(1));
    Outbox outbox = new Outbox(database, settings.find(CalveSettings.KAFKA).isPresent());
    SharedValues values = new SharedValues(database);
    NoticeOutbox notices =
        new NoticeOutbox(database, clock, settings.get(CalveSettings.NOTIFY_GATHER));
    ClientStore clients =
        new ClientStore(
            database,
            values,
            clock,
            settings.find(CalveSettings.LINEAGE_TOPIC).isPresent(),
            settings.get(CalveSettings.LINEAGE_FORGET_AFTER),
            settings.find(CalveSettings.LINEAGE_READY_JOBS).orElse(List.of()));
    RequestSummaries summaries = new RequestSummaries(database);
    AuditLog audit = new AuditLog(database, summaries, clock);
    Freshness freshness =
        new Freshness(database, clock, settings.get(CalveSettings.ASSESS_INTERVAL));
    ReconcileQueue queue = new ReconcileQueue(database, clock);
    TaskQueue tasks = new TaskQueue(database, clock);
    WorkLimits limits =
        new WorkLimits(
            database, values, audit, clock, settings.get(CalveSettings.PAUSE_AFTER_ALARMS));
    return new Stores(
        database,
        clock,
        new Leases(database, clock, settings.get(CalveSettings.LEASE)),
        values,
        outbox,
        notices,
        clients,
        new CalmTimes(database),
        new TableStore(
            database, values, outbox, notices, clients, settings.engine().catalogName(), clock),
        new TableSearch(database, freshness, clients),
        freshness,
        queue,
        tasks,
        new RequestStore(database, tasks, summaries, queue, limits, audit, clock),
        limits,
        summaries,
        audit,
        new TableTotals(database, clock));
  }
}
