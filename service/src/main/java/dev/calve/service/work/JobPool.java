package dev.calve.service.work;

import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.status.Progress;
import dev.calve.service.Stores;
import dev.calve.service.database.Leases.Lease;
import dev.calve.service.queue.Job;
import dev.calve.service.work.Control.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * This replica's slots for jobs. Long jobs may fill all but one, so that short ones get through.
 */
public final class JobPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobPool.class);
  private static final Duration GRACE = Duration.ofSeconds(15);

  private final Workshop shop;
  private final Stores stores;
  private final int slots;
  private final Duration longAfter;
  private final Set<Attempt> running = ConcurrentHashMap.newKeySet();
  private final Set<Long> lengthy = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "job");
            thread.setDaemon(true);
            return thread;
          });

  public JobPool(Workshop shop, int slots, Duration longAfter) {
    this.shop = shop;
    this.stores = shop.stores();
    this.slots = slots;
    this.longAfter = longAfter;
  }

  /** Starts one job if there is a slot for it, and says whether it did. For one thread. */
  public boolean startNext() {
    if (running.size() >= slots) {
      return false;
    }
    // A dead replica's job is not new work, and may be a cut-over that must be finished.
    List<Job> candidates = new ArrayList<>(stores.jobs().orphans());
    if (!stores.brakes().state().paused()) {
      boolean lastSlot = slots > 1 && lengthy.size() >= slots - 1;
      candidates.addAll(lastSlot ? stores.jobs().dueAndShort() : stores.jobs().due());
    }
    return candidates.stream().anyMatch(this::start);
  }

  private boolean start(Job candidate) {
    Lease lease = stores.leases().take(candidate.name()).orElse(null);
    if (lease == null) {
      return false;
    }
    Job job = null;
    try {
      job = stores.jobs().start(candidate).orElse(null);
    } finally {
      if (job == null) {
        lease.close();
      }
    }
    if (job == null) {
      return false;
    }
    Attempt attempt = new Attempt(shop, job, lease);
    if (job.lengthy()) {
      lengthy.add(job.id());
    }
    running.add(attempt);
    threads.execute(() -> run(attempt));
    return true;
  }

  private void run(Attempt attempt) {
    MDC.put("table", attempt.job.name());
    if (attempt.job.requestId() != null) {
      MDC.put("request", attempt.job.requestId());
    }
    try (Lease unused = attempt.lease) {
      attempt.run();
    } catch (RuntimeException | InterruptedException e) {
      LOG.warn("The job on {} was left: {}", attempt.job.name(), CalveException.describe(e));
    } finally {
      running.remove(attempt);
      lengthy.remove(attempt.job.id());
      MDC.clear();
    }
  }

  /** Stores the running jobs' progress, and stops those that should stop. */
  public void supervise() {
    Instant longAgo = stores.clock().instant().minus(longAfter);
    for (Attempt attempt : running) {
      Progress progress = attempt.pace.latest();
      if (attempt.lease.lost()) {
        attempt.control.stop(Stop.LEASE_LOST);
      } else if (stores.jobs().find(attempt.job.id()).filter(Job::cancelling).isPresent()) {
        attempt.control.stop(Stop.CANCELLED);
      } else if (progress != null) {
        stores.jobs().report(attempt.job, progress, attempt.pace.secondsLeft());
      }
      if (attempt.startedAt.isBefore(longAgo) && lengthy.add(attempt.job.id())) {
        stores.jobs().markLengthy(attempt.job);
      }
    }
    lengthy.retainAll(running.stream().map(attempt -> attempt.job.id()).toList());
    if (slots > 1
        && lengthy.size() >= slots
        && !stores.brakes().state().paused()
        && !stores.jobs().dueAndShort().isEmpty()) {
      running.stream()
          .max(Comparator.comparing(attempt -> attempt.startedAt))
          .ifPresent(youngest -> youngest.control.stop(Stop.STEP_ASIDE));
    }
  }

  /** Puts the running jobs back in the queue, and lets a cut-over that has begun finish. */
  @Override
  public void close() {
    threads.shutdown();
    running.forEach(attempt -> attempt.control.stop(Stop.SHUTDOWN));
    try {
      if (!threads.awaitTermination(GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("{} will be taken over.", Units.count(running.size(), "unfinished job"));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
