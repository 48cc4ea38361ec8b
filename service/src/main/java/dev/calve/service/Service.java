package dev.calve.service;

import dev.calve.core.CalveException;
import dev.calve.engine.Engine;
import dev.calve.engine.insight.Notifications;
import dev.calve.service.database.Loop;
import dev.calve.service.events.Intake;
import dev.calve.service.events.NotificationPoller;
import dev.calve.service.fleet.Overviews;
import dev.calve.service.kafka.Broker;
import dev.calve.service.kafka.EventConsumer;
import dev.calve.service.kafka.StatusRelay;
import dev.calve.service.operations.Gauges;
import dev.calve.service.operations.Retention;
import dev.calve.service.queue.Looks;
import dev.calve.service.queue.Retries;
import dev.calve.service.reconcile.Examiner;
import dev.calve.service.reconcile.Ledger;
import dev.calve.service.reconcile.Looker;
import dev.calve.service.reconcile.Sweep;
import dev.calve.service.reconcile.Throttle;
import dev.calve.service.requests.Submissions;
import dev.calve.service.settings.PolicyFile;
import dev.calve.service.settings.Settings;
import dev.calve.service.work.JobPool;
import dev.calve.service.work.Workshop;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica: all of the service but its HTTP side and its schedule. It needs no framework. */
public final class Service implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration IDLE = Duration.ofMillis(300);

  private final Settings settings;
  private final Stores stores;
  private final Engine engine;
  private final PolicyFile policy;
  private final Examiner examiner;
  private final Sweep sweep;
  private final JobPool pool;
  private final Overviews overviews;
  private final Gauges gauges;

  /** The loops that bring in work, and those that must outlast the jobs. */
  private final List<Loop> feeders = new ArrayList<>();

  private final List<Loop> keepers = new ArrayList<>();

  private final List<AutoCloseable> parts = new ArrayList<>();

  /** It takes over the engine and the stores' database, and closes them. */
  public Service(
      Settings settings, PolicyFile policy, Engine engine, Stores stores, MeterRegistry meters) {
    this.settings = settings;
    this.policy = policy;
    this.engine = engine;
    this.stores = stores;
    Settings.Work work = settings.work();
    String catalogName = settings.engine().catalogName();
    stores.controls().belongTo(catalogName);
    if (stores.database().embedded()) {
      stores.leases().forgetAll();
    }

    Retries retries = new Retries(work.attempts(), work.retryDelay());
    examiner =
        new Examiner(engine, new Throttle(work.catalogCallsPerSecond()), policy, stores.clock());
    Ledger ledger = new Ledger(stores.tables(), stores.brakes(), policy);
    Looker looker = new Looker(stores, examiner, ledger, retries, catalogName);
    sweep = new Sweep(stores, engine, policy, work.sweepEvery());
    pool =
        new JobPool(
            new Workshop(stores, engine, examiner, ledger, policy, retries, catalogName, meters),
            work.maxJobs(),
            work.longJob());
    overviews = new Overviews(stores, policy, sweep, catalogName);
    gauges = new Gauges(meters);

    for (int i = 0; i < 4; i++) {
      Looks.Order order = i == 0 ? Looks.Order.NEWEST_FIRST : Looks.Order.OLDEST_FIRST;
      feeders.add(new Loop("table looker " + (i + 1), IDLE, () -> looker.lookAtSome(order)));
    }
    feeders.add(new Loop("job queue", IDLE, pool::startNext));
    keepers.add(Loop.every("job supervisor", Duration.ofMillis(500), pool::supervise));
    keepers.add(Loop.every("lease keeper", work.lease().dividedBy(4), stores.leases()::renewAll));
    if (settings.kafka() != null) {
      Broker broker = new Broker(settings.kafka());
      EventConsumer consumer = new EventConsumer(broker, intake(meters), meters);
      StatusRelay relay = new StatusRelay(broker, stores.outbox(), stores.leases());
      feeders.add(new Loop("event consumer", IDLE, consumer::consume));
      keepers.add(new Loop("status relay", IDLE, relay::relay));
      parts.addAll(List.of(consumer, relay));
    }
    if (settings.events().poll()) {
      NotificationPoller poller =
          new NotificationPoller(
              new Notifications(settings.engine()), intake(meters), stores, sweep);
      feeders.add(new Loop("notification poller", Duration.ofSeconds(1), poller::poll));
      parts.add(poller);
    }
    parts.addAll(List.of(engine, stores.database()));
  }

  private Intake intake(MeterRegistry meters) {
    return new Intake(settings.events(), policy, stores.looks(), meters);
  }

  public void start() {
    keepers.forEach(Loop::start);
    feeders.forEach(Loop::start);
  }

  /** False once a thread has died, which only a restart mends. */
  public boolean alive() {
    return Stream.concat(feeders.stream(), keepers.stream()).allMatch(Loop::healthy);
  }

  public void reloadPolicy() {
    if (policy.reload()) {
      sweep.want();
    }
  }

  public void measure() {
    gauges.update(overviews.current());
  }

  public void expire() {
    Retention.apply(
        stores.database(), stores.clock().instant().minus(settings.store().retention()));
  }

  public Settings settings() {
    return settings;
  }

  public Stores stores() {
    return stores;
  }

  public Engine engine() {
    return engine;
  }

  public Examiner examiner() {
    return examiner;
  }

  public Sweep sweep() {
    return sweep;
  }

  public Overviews overviews() {
    return overviews;
  }

  public Submissions submissions() {
    return new Submissions(engine, stores.requests(), settings.access().allowedRoots());
  }

  @Override
  public void close() {
    feeders.forEach(Loop::stop);
    feeders.forEach(Loop::close);
    pool.close();
    keepers.forEach(Loop::stop);
    keepers.forEach(Loop::close);
    for (AutoCloseable part : parts) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("A part did not stop cleanly: {}", CalveException.describe(e));
      }
    }
  }
}
