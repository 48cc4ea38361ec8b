package dev.calve.service.reconcile;

import dev.calve.core.CalveException;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.Engine;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Finds out whether the catalog answers, so that nobody takes old statuses for current ones. */
public final class CatalogProbe {
  private static final TableName ANY = new TableName("default", "calve_probe");

  private final Engine engine;
  private final Clock clock;
  private volatile CatalogHealth health;

  /**
   * Whether the catalog answers this replica.
   *
   * @param error why it does not
   */
  public record CatalogHealth(Instant answeredAt, @Nullable String error) {}

  /** A service starts only if its catalog answers. */
  public CatalogProbe(Engine engine, Clock clock) {
    this.engine = engine;
    this.clock = clock;
    health = new CatalogHealth(clock.instant(), null);
  }

  /** Throws if the catalog does not answer. */
  public static void require(Engine engine) {
    try {
      engine.describe(ANY);
    } catch (CalveException e) {
      // Any other error, such as a denied access, proves that the catalog answers.
      if (e.kind() == CalveException.Kind.UNAVAILABLE || e.kind() == CalveException.Kind.USAGE) {
        throw e;
      }
    }
  }

  public void probe() {
    try {
      require(engine);
      health = new CatalogHealth(clock.instant(), null);
    } catch (CalveException e) {
      health = new CatalogHealth(health.answeredAt(), CalveException.describe(e));
    }
  }

  public CatalogHealth health() {
    return health;
  }
}
