package dev.calve.service;

import dev.calve.service.access.Audit;
import dev.calve.service.database.Controls;
import dev.calve.service.database.Database;
import dev.calve.service.database.Leases;
import dev.calve.service.fleet.Fleet;
import dev.calve.service.queue.Brakes;
import dev.calve.service.queue.Jobs;
import dev.calve.service.queue.Looks;
import dev.calve.service.requests.Requests;
import dev.calve.service.settings.Settings;
import dev.calve.service.tables.Outbox;
import dev.calve.service.tables.TableSearch;
import dev.calve.service.tables.Tables;
import java.time.Clock;

/** Everything that is kept in the database, each behind its own class. */
public record Stores(
    Database database,
    Clock clock,
    Leases leases,
    Controls controls,
    Outbox outbox,
    Tables tables,
    TableSearch search,
    Looks looks,
    Jobs jobs,
    Requests requests,
    Brakes brakes,
    Audit audit,
    Fleet fleet) {

  public static Stores on(Database database, Settings settings, Clock clock) {
    Outbox outbox = new Outbox(database, settings.kafka() != null);
    Audit audit = new Audit(database, clock);
    Looks looks = new Looks(database, clock);
    Jobs jobs = new Jobs(database, clock);
    Brakes brakes = new Brakes(database, audit, clock, settings.work().pauseAfterAlarms());
    return new Stores(
        database,
        clock,
        new Leases(database, clock, settings.work().lease()),
        new Controls(database),
        outbox,
        new Tables(database, outbox, clock),
        new TableSearch(database),
        looks,
        jobs,
        new Requests(database, jobs, looks, brakes, audit, clock),
        brakes,
        audit,
        new Fleet(database, clock));
  }
}
