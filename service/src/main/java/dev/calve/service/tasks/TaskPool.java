package dev.calve.service.tasks;

import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.status.Progress;
import dev.calve.service.store.Leases.Lease;
import dev.calve.service.store.Stores;
import dev.calve.service.store.Task;
import dev.calve.service.tasks.StopSignal.Stop;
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
 * This replica's slots for tasks. Long tasks may fill all slots but one, so that short ones can
 * still run.
 */
public final class TaskPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskPool.class);
  private static final Duration GRACE = Duration.ofSeconds(15);

  private final TaskContext context;
  private final Stores stores;
  private final int slots;
  private final Duration longAfter;
  private final Set<TaskRun> running = ConcurrentHashMap.newKeySet();
  private final Set<Long> lengthy = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "job");
            thread.setDaemon(true);
            return thread;
          });

  public TaskPool(TaskContext context, int slots, Duration longAfter) {
    this.context = context;
    this.stores = context.stores();
    this.slots = slots;
    this.longAfter = longAfter;
  }

  /** Starts one task if there is a slot for it, and says whether it did. Not thread-safe. */
  public boolean startNext() {
    if (running.size() >= slots) {
      return false;
    }
    // A dead replica's task is not new work, and may be a cut-over that must be finished.
    List<Task> candidates = new ArrayList<>(stores.tasks().orphans());
    if (!stores.limits().pauseState().paused()) {
      boolean lastSlot = slots > 1 && lengthy.size() >= slots - 1;
      candidates.addAll(lastSlot ? stores.tasks().dueAndShort() : stores.tasks().due());
    }
    return candidates.stream().anyMatch(this::start);
  }

  private boolean start(Task candidate) {
    Lease lease = stores.leases().take(candidate.name()).orElse(null);
    if (lease == null) {
      return false;
    }
    Task task = null;
    try {
      task = stores.tasks().start(candidate).orElse(null);
    } finally {
      if (task == null) {
        lease.close();
      }
    }
    if (task == null) {
      return false;
    }
    TaskRun run = new TaskRun(context, task, lease);
    if (task.lengthy()) {
      lengthy.add(task.id());
    }
    running.add(run);
    threads.execute(() -> execute(run));
    return true;
  }

  private void execute(TaskRun run) {
    MDC.put("table", run.task.name());
    if (run.task.requestId() != null) {
      MDC.put("request", run.task.requestId());
    }
    try (Lease unused = run.lease) {
      run.execute();
    } catch (RuntimeException | InterruptedException e) {
      LOG.warn(
          "The job on {} ended without storing its result: {}",
          run.task.name(),
          CalveException.describe(e));
    } finally {
      running.remove(run);
      lengthy.remove(run.task.id());
      MDC.clear();
    }
  }

  /** Stores the running tasks' progress, and stops those that should stop. */
  public void supervise() {
    Instant longAgo = stores.clock().instant().minus(longAfter);
    for (TaskRun run : running) {
      Progress progress = run.estimator.latest();
      if (run.lease.lost()) {
        run.signal.stop(Stop.LEASE_LOST);
      } else if (stores.tasks().find(run.task.id()).filter(Task::cancelling).isPresent()) {
        run.signal.stop(Stop.CANCELLED);
      } else if (progress != null) {
        stores.tasks().saveProgress(run.task, progress, run.estimator.secondsLeft());
      }
      if (run.startedAt.isBefore(longAgo) && lengthy.add(run.task.id())) {
        stores.tasks().markLengthy(run.task);
      }
    }
    lengthy.retainAll(running.stream().map(run -> run.task.id()).toList());
    if (slots > 1
        && lengthy.size() >= slots
        && !stores.limits().pauseState().paused()
        && !stores.tasks().dueAndShort().isEmpty()) {
      running.stream()
          .max(Comparator.comparing(run -> run.startedAt))
          .ifPresent(youngest -> youngest.signal.stop(Stop.PREEMPTED));
    }
  }

  /** Puts the running tasks back in the queue, and lets a cut-over that has begun finish. */
  @Override
  public void close() {
    threads.shutdown();
    running.forEach(run -> run.signal.stop(Stop.SHUTDOWN));
    try {
      if (!threads.awaitTermination(GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("{} will be taken over.", Units.count(running.size(), "unfinished job"));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
