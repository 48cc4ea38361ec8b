package dev.calve.core.request;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.explain.Query;
import dev.calve.core.table.TableName;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One action on one table. A dry run reports the plan and changes nothing.
 *
 * @param evolution what to change, for {@code evolve}
 * @param query what to read, for {@code explain}
 * @param sortBy the new sort order, for {@code optimize}
 */
public record Request(
    TableName table,
    Action action,
    Options options,
    boolean dryRun,
    @Nullable Evolution evolution,
    @Nullable Query query,
    LifecycleOptions lifecycle,
    @Nullable String sortBy) {
  public Request {
    // JSON may leave it out.
    lifecycle = Objects.requireNonNullElse(lifecycle, LifecycleOptions.DEFAULTS);
  }

  public Request(TableName table, Action action, Options options, boolean dryRun) {
    this(table, action, options, dryRun, null, null, LifecycleOptions.DEFAULTS, null);
  }

  public static Request of(TableName table, Action action, Options options) {
    return new Request(table, action, options, false);
  }

  public Request withEvolution(@Nullable Evolution evolution) {
    return new Request(table, action, options, dryRun, evolution, query, lifecycle, sortBy);
  }

  public Request withLifecycle(LifecycleOptions lifecycle) {
    return new Request(table, action, options, dryRun, evolution, query, lifecycle, sortBy);
  }

  public Request withQuery(@Nullable Query query) {
    return new Request(table, action, options, dryRun, evolution, query, lifecycle, sortBy);
  }

  public Request withSortBy(@Nullable String sortBy) {
    return new Request(table, action, options, dryRun, evolution, query, lifecycle, sortBy);
  }

  public Request withOptions(Options options) {
    return new Request(table, action, options, dryRun, evolution, query, lifecycle, sortBy);
  }
}
