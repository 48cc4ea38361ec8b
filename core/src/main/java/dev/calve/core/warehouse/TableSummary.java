package dev.calve.core.warehouse;

import dev.calve.core.status.Client;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What totals and waves need of one table. The numbers are 0 until it is assessed.
 *
 * @param wave null unless the table is ready or needs a rewrite
 */
public record TableSummary(
    TableName table,
    @Nullable String owner,
    Readiness readiness,
    @Nullable Wave wave,
    long bytes,
    long bytesToRewrite,
    long estimatedSeconds) {

  /** {@code now} decides whether the table's last write makes it busy or cold. */
  public static TableSummary of(TableStatus status, Instant now) {
    Readiness readiness = Readiness.of(status);
    Plan plan = Objects.requireNonNullElse(status.plan(), Plan.NONE);
    boolean dependedOn = status.views() != null || !Client.unready(status.clients()).isEmpty();
    Wave wave = Wave.of(readiness, plan.lastWrite(), dependedOn, now);
    return new TableSummary(
        status.table(),
        status.owner(),
        readiness,
        wave,
        plan.bytes(),
        wave == null ? 0 : plan.bytesToRewrite(),
        wave == null ? 0 : Objects.requireNonNullElse(plan.estimatedSeconds(), 0L));
  }

  public Tally tally() {
    return new Tally(1, bytes, bytesToRewrite, estimatedSeconds);
  }
}
