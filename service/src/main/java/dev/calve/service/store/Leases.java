package dev.calve.service.store;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Locks between replicas, which expire unless renewed. Each has a token, and a {@linkplain
 * Lease#fenced fenced} write happens only while that token is still in the lease's row.
 */
public final class Leases {
  private final Database database;
  private final Clock clock;
  private final Duration term;
  private final Map<String, Lease> held = new ConcurrentHashMap<>();

  public Leases(Database database, Clock clock, Duration term) {
    this.database = database;
    this.clock = clock;
    this.term = term;
  }

  /** For an embedded database, where any lease at the start is that of a dead process. */
  public void releaseAll() {
    database.update("DELETE FROM lease");
  }

  /** Takes the lease of a table, or of work such as the sweep, unless somebody holds it. */
  public Optional<Lease> take(String name) {
    Lease lease = new Lease(name);
    if (held.putIfAbsent(name, lease) != null) {
      return Optional.empty();
    }
    try {
      Instant now = clock.instant();
      String takeOver =
          "UPDATE lease SET token = ?, expires_at = ? WHERE name = ? AND expires_at < ?";
      String create = "INSERT INTO lease VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
      lease.taken =
          database.update(takeOver, lease.token, now.plus(term), name, now) == 1
              || database.update(create, name, lease.token, now.plus(term)) == 1;
      return lease.taken ? Optional.of(lease) : Optional.empty();
    } finally {
      if (!lease.taken) {
        held.remove(name);
      }
    }
  }

  /** Call several times within {@code calve.lease}. */
  public void renewAll() {
    held.values().stream().filter(lease -> lease.taken).forEach(Lease::renew);
  }

  /** One lease, until it is closed. */
  public final class Lease implements AutoCloseable {
    private final String name;
    private final String token = UUID.randomUUID().toString();
    private volatile boolean taken;
    private volatile boolean lost;

    private Lease(String name) {
      this.name = name;
    }

    /** Whether the last renewal found the lease taken over. */
    public boolean lost() {
      return lost;
    }

    /** Runs a transaction during which the lease cannot change hands. */
    public void fenced(Runnable work) {
      database.atomically(
          () -> {
            renew();
            if (lost) {
              throw new IllegalStateException("Another replica has taken over " + name + ".");
            }
            work.run();
          });
    }

    private void renew() {
      String sql = "UPDATE lease SET expires_at = ? WHERE name = ? AND token = ?";
      if (database.update(sql, clock.instant().plus(term), name, token) == 0) {
        lost = true;
      }
    }

    @Override
    public void close() {
      try {
        database.update("DELETE FROM lease WHERE name = ? AND token = ?", name, token);
      } finally {
        held.remove(name, this);
      }
    }
  }
}
