package dev.calve.service;

import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.api.Engine;
import dev.calve.engine.insight.Notifications;
import dev.calve.service.config.Backoff;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.events.EventBatch;
import dev.calve.service.events.EventConsumer;
import dev.calve.service.events.KafkaClients;
import dev.calve.service.events.LineageBatch;
import dev.calve.service.events.NotificationPoller;
import dev.calve.service.notify.Notifier;
import dev.calve.service.publish.Gauges;
import dev.calve.service.publish.OverviewReader;
import dev.calve.service.publish.StatusPublisher;
import dev.calve.service.reconcile.Assessor;
import dev.calve.service.reconcile.CatalogProbe;
import dev.calve.service.reconcile.RateLimiter;
import dev.calve.service.reconcile.ReconcileWorker;
import dev.calve.service.reconcile.Reconciler;
import dev.calve.service.reconcile.Sweep;
import dev.calve.service.reconcile.TableObserver;
import dev.calve.service.store.NoticeOutbox;
import dev.calve.service.store.ReconcileQueue;
import dev.calve.service.store.Retention;
import dev.calve.service.store.Stores;
import dev.calve.service.tasks.RequestSubmitter;
import dev.calve.service.tasks.TaskContext;
import dev.calve.service.tasks.TaskPool;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires and runs one replica, without its HTTP side. It needs no framework. */
final class Service implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration IDLE = Duration.ofMillis(300);

  final ServiceSettings settings;
  final Stores stores;
  final Engine engine;
  final Reconciler reconciler;
  final RequestSubmitter submitter;
  final Sweep sweep;
  final OverviewReader overview;
  final Assessor assessor;
  final CatalogProbe probe;

  private final PolicyFile policy;
  private final TaskPool pool;
  private final Gauges gauges;

  /** These loops bring in work, and stop first. */
  private final List<Loop> intake = new ArrayList<>();

  private final List<Loop> reconcilers = new ArrayList<>();

  /** These loops serve the running tasks, and stop after them. */
  private final List<Loop> support = new ArrayList<>();

  private final List<AutoCloseable> resources = new ArrayList<>();

  /** Takes over the engine and the database, and closes them. */
  Service(
      ServiceSettings settings,
      PolicyFile policy,
      Engine engine,
      Stores stores,
      MeterRegistry meters) {
    this.settings = settings;
    this.policy = policy;
    this.engine = engine;
    this.stores = stores;
    stores.values().claimForCatalog(settings.engine().catalogName());
    if (stores.database().embedded()) {
      stores.leases().releaseAll();
    }
    Backoff backoff =
        new Backoff(
            settings.get(CalveSettings.JOBS_ATTEMPTS),
            settings.get(CalveSettings.JOBS_RETRY_DELAY));
    TableObserver observer =
        new TableObserver(
            engine,
            policy,
            new RateLimiter(settings.get(CalveSettings.CATALOG_RATE)),
            stores.clock());
    reconciler = new Reconciler(stores, observer, policy, settings);
    submitter =
        new RequestSubmitter(
            engine,
            stores.requests(),
            settings.find(CalveSettings.ALLOWED_ROOTS).orElse(List.of()));
    sweep = new Sweep(stores, engine, policy, settings.get(CalveSettings.SWEEP_EVERY));
    pool =
        new TaskPool(
            new TaskContext(stores, engine, observer, reconciler, policy, backoff, meters),
            settings.get(CalveSettings.JOBS_MAX),
            settings.get(CalveSettings.JOBS_LONG_AFTER));
    assessor = new Assessor(stores, engine, policy, settings.get(CalveSettings.ASSESS_MAX_AGE));
    probe = new CatalogProbe(engine, stores.clock());
    overview = new OverviewReader(stores, policy, sweep, probe, settings);
    gauges = new Gauges(meters);

    ReconcileWorker worker = new ReconcileWorker(stores, reconciler, backoff);
    Loop jobQueue = new Loop("job queue", IDLE, pool::startNext);
    for (int i = 0; i < 4; i++) {
      ReconcileQueue.Order order =
          i == 0 ? ReconcileQueue.Order.NEWEST_FIRST : ReconcileQueue.Order.OLDEST_FIRST;
      reconcilers.add(
          new Loop(
              "reconciler " + (i + 1), IDLE, () -> worker.reconcileDue(order, jobQueue::wake)));
    }
    intake.addAll(reconcilers);
    intake.add(jobQueue);
    support.add(Loop.every("job supervisor", Duration.ofMillis(500), pool::supervise));
    Duration renewal = settings.get(CalveSettings.LEASE).dividedBy(4);
    support.add(Loop.every("lease renewal", renewal, stores.leases()::renewAll));
    if (settings.find(CalveSettings.KAFKA).isPresent()) {
      KafkaClients kafka = new KafkaClients(settings);
      EventConsumer consumer = EventConsumer.ofCatalog(kafka, eventBatch(meters), meters);
      StatusPublisher publisher = new StatusPublisher(kafka, stores.outbox(), stores.leases());
      intake.add(new Loop("event consumer", IDLE, consumer::consume));
      support.add(new Loop("status publisher", IDLE, publisher::publish));
      resources.addAll(List.of(consumer, publisher));
      if (stores.clients().enabled()) {
        EventConsumer lineage =
            EventConsumer.ofLineage(
                kafka, new LineageBatch(stores, sweep::makeDue, meters), meters);
        intake.add(new Loop("lineage consumer", IDLE, lineage::consume));
        resources.add(lineage);
      }
    }
    support.add(new Loop("notifier", IDLE, new Notifier(stores, policy, settings)::sendNext));
    meters.gauge("calve.notices.undelivered", stores.notices(), NoticeOutbox::undelivered);
    if (settings.get(CalveSettings.EVENTS_POLL)) {
      Notifications log = new Notifications(settings.engine());
      NotificationPoller poller = new NotificationPoller(log, eventBatch(meters), stores, sweep);
      intake.add(new Loop("notification poller", Duration.ofSeconds(1), poller::poll));
      resources.add(log);
    }
    resources.addAll(List.of(engine, stores.database()));
  }

  private EventBatch eventBatch(MeterRegistry meters) {
    return new EventBatch(
        settings,
        policy,
        stores.reconcileQueue(),
        stores.freshness(),
        () -> reconcilers.forEach(Loop::wake),
        meters);
  }

  /**
   * Also sweeps, assesses, reloads the policy, measures and expires. Replicas take turns at the
   * sweep.
   */
  void startWithSchedule() {
    intake.add(Loop.every("sweep", Duration.ofSeconds(1), sweep::runIfDue));
    intake.add(Loop.every("reload of the policy", Duration.ofSeconds(1), this::reloadPolicy));
    intake.add(
        Loop.every(
            "update of the metrics",
            Duration.ofSeconds(5),
            () -> gauges.update(overview.current())));
    intake.add(Loop.every("sampling of totals", Duration.ofMinutes(1), stores.totals()::sample));
    intake.add(Loop.every("probe of the catalog", Duration.ofSeconds(10), probe::probe));
    if (settings.get(CalveSettings.ASSESS_ENABLED)) {
      Duration pause = Duration.ofMinutes(1).dividedBy(settings.get(CalveSettings.ASSESS_RATE));
      intake.add(Loop.every("assessment", pause, assessor::assessNext));
    }
    intake.add(Loop.every("retention", Duration.ofHours(1), this::expire));
    start();
  }

  void start() {
    support.forEach(Loop::start);
    intake.forEach(Loop::start);
  }

  /** False once a thread has died, which only a restart mends. */
  boolean alive() {
    return Stream.concat(intake.stream(), support.stream()).allMatch(Loop::healthy);
  }

  void reloadPolicy() {
    if (policy.reload()) {
      sweep.makeDue();
    }
  }

  private void expire() {
    stores.clients().expire();
    Retention.apply(
        stores.database(), stores.clock().instant().minus(settings.get(CalveSettings.RETENTION)));
  }

  @Override
  public void close() {
    intake.forEach(Loop::stop);
    intake.forEach(Loop::close);
    pool.close();
    support.forEach(Loop::stop);
    support.forEach(Loop::close);
    for (AutoCloseable resource : resources) {
      try {
        resource.close();
      } catch (Exception e) {
        LOG.warn("A connection did not close cleanly: {}", CalveException.describe(e));
      }
    }
  }
}
