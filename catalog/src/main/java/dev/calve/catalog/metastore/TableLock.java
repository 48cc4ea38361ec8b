package dev.calve.catalog.metastore;

import dev.calve.catalog.commit.Backoff;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.core.CalveException;
import dev.calve.core.table.TableName;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The exclusive lock that Iceberg's writers take on a table. Many metastores never expire a lock,
 * so one that a killed calve left behind is removed by the next, once its heartbeat has stopped.
 */
final class TableLock implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TableLock.class);
  private static final String AGENT = "calve-";
  private static final long HEARTBEAT_MILLIS = 2_000;
  private static final long ABANDONED_MILLIS = 15_000;
  private static final int SLOWEST_POLL = 4;

  /** Lock calls never wait for a lock, and overlapping ones deadlock metastore 4.0 on Derby. */
  private static final SerialCalls CALLS = new SerialCalls();

  private final MetastoreClient metastore;
  private final TableName name;
  private final String agent = AGENT + UUID.randomUUID();
  private final long id;
  private final boolean grantedAtOnce;
  private final Thread heart = new Thread(this::beatUntilClosed, "calve-lock-heartbeat");

  static TableLock take(MetastoreClient metastore, TableName name) {
    TableLock lock = new TableLock(metastore, name);
    try {
      lock.heart.setDaemon(true);
      lock.heart.start();
      lock.await();
      return lock;
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private TableLock(MetastoreClient metastore, TableName name) {
    this.metastore = metastore;
    this.name = name;
    LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, name.database());
    table.setTablename(name.table());
    LockRequest request = new LockRequest(List.of(table), metastore.settings().user(), host());
    request.setAgentInfo(agent);
    LockResponse answer;
    try {
      answer = request(request);
    } catch (GuardedUpdate.Unanswered lost) {
      answer =
          locks().stream()
              .filter(lock -> agent.equals(lock.getAgentInfo()))
              .findFirst()
              .map(lock -> new LockResponse(lock.getLockid(), lock.getState()))
              .orElseGet(() -> request(request));
    }
    this.id = answer.getLockid();
    this.grantedAtOnce = answer.getState() == LockState.ACQUIRED;
  }

  private LockResponse request(LockRequest request) {
    return CALLS.make(() -> metastore.send("lock " + name, client -> client.lock(request)));
  }

  private <T> T repeatable(String action, MetastoreClient.Call<T> call) {
    return CALLS.make(() -> metastore.repeatable(action, call));
  }

  static String host() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "unknown";
    }
  }

  private void await() {
    Duration timeout = metastore.settings().lockTimeout();
    Instant deadline = Instant.now().plus(timeout);
    for (int attempt = 0; !grantedAtOnce && !acquired(); attempt++) {
      List<ShowLocksResponseElement> locks = locks();
      // Our own heartbeat tells the time by the metastore's clock.
      long now =
          locks.stream().mapToLong(ShowLocksResponseElement::getLastheartbeat).max().orElse(0);
      for (ShowLocksResponseElement lock : locks) {
        if (String.valueOf(lock.getAgentInfo()).startsWith(AGENT)
            && lock.getLockid() != id
            && now - lock.getLastheartbeat() > ABANDONED_MILLIS) {
          release(lock.getLockid());
        }
      }
      if (Instant.now().isAfter(deadline)) {
        String holder =
            locks.stream()
                .filter(lock -> lock.getState() == LockState.ACQUIRED && lock.getLockid() != id)
                .findFirst()
                .map(
                    lock ->
                        " Lock %d is held by %s on %s."
                            .formatted(lock.getLockid(), lock.getUser(), lock.getHostname()))
                .orElse("");
        throw CalveException.unavailable(
            "Cannot lock %s within %d s.%s Try again when that writer has finished."
                .formatted(name, timeout.toSeconds(), holder),
            null);
      }
      Backoff.beforeAttempt(Math.min(attempt, SLOWEST_POLL));
    }
  }

  private boolean acquired() {
    return repeatable("lock " + name, client -> client.check_lock(new CheckLockRequest(id)))
            .getState()
        == LockState.ACQUIRED;
  }

  private List<ShowLocksResponseElement> locks() {
    ShowLocksRequest request = new ShowLocksRequest();
    request.setDbname(name.database());
    request.setTablename(name.table());
    return Objects.requireNonNullElse(
        repeatable("list the locks of " + name, client -> client.show_locks(request)).getLocks(),
        List.of());
  }

  /** To be called just before a write: a process that stood still may have lost its lock. */
  void confirm() {
    if (!beat()) {
      throw new CommitFailedException("The lock on %s expired before it was used.", name);
    }
  }

  private boolean beat() {
    HeartbeatRequest request = new HeartbeatRequest();
    request.setLockid(id);
    return repeatable(
        "keep the lock on " + name,
        client -> {
          try {
            client.heartbeat(request);
            return true;
          } catch (NoSuchLockException gone) {
            return false;
          }
        });
  }

  private void beatUntilClosed() {
    while (true) {
      try {
        Thread.sleep(HEARTBEAT_MILLIS);
        if (!beat()) {
          return;
        }
      } catch (InterruptedException closed) {
        return;
      } catch (CalveException e) {
        LOG.debug("A heartbeat for the lock on {} failed", name, e);
      }
    }
  }

  private void release(long lock) {
    repeatable(
        "unlock " + name,
        client -> {
          try {
            client.unlock(new UnlockRequest(lock));
            return true;
          } catch (NoSuchLockException gone) {
            return false;
          }
        });
  }

  /** Never throws, since that would hide what became of the update. */
  @Override
  public void close() {
    heart.interrupt();
    try {
      release(id);
    } catch (CalveException e) {
      LOG.warn("Lock {} on {} was not released: {}", id, name, e.getMessage());
    }
  }
}
