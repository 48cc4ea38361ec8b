package dev.calve.cli.command;

import dev.calve.cli.backend.Backend;
import dev.calve.cli.terminal.ProgressMeter;
import dev.calve.cli.terminal.StatusText;
import dev.calve.core.CalveException;
import dev.calve.core.request.Options;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.ProgressListener;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.ParentCommand;

/** A command that does one thing for each table, a few at a time. No table stops another. */
@SuppressWarnings("NullAway.Init") // picocli sets the parent
public abstract class TableCommand implements Callable<Integer> {
  protected static final String TABLE_HELP = "database.table, or a glob such as 'sales.*'.";

  private static final int CONCURRENT_TABLES = 4;
  private static final long STOP_SECONDS = 30;
  private static final String INTERRUPTED = "Interrupted. Run the command again to finish.";

  @ParentCommand protected RootCommand calve;

  private final Set<String> outages = ConcurrentHashMap.newKeySet();

  /** The {@code --json} document. */
  record Document(List<TableStatus> tables) {}

  private record Result(TableStatus status, ExitStatus exit, boolean leftOut) {}

  /** The names and globs as typed. None means every table. */
  protected abstract List<String> tables();

  protected abstract TableStatus work(
      Backend backend, TableName table, Options options, ProgressListener listener);

  /** Refuses wrong usage, before anything is opened. */
  protected void validate() {}

  protected ExitStatus exit(TableStatus result) {
    return ExitStatus.of(result);
  }

  /** What to print as soon as a table is done. */
  protected List<String> describe(TableStatus result) {
    List<String> lines = StatusText.outcome(result);
    lines.addAll(calve.dryRun() ? StatusText.plan(result) : StatusText.evidence(result));
    return lines;
  }

  /** What to print when all tables are done. */
  protected List<String> summarise(List<TableStatus> results) {
    List<String> lines = new ArrayList<>();
    if (results.size() > 1) {
      lines.add(StatusText.tally(results));
    }
    if (calve.dryRun()) {
      lines.add("This was a dry run: nothing was changed.");
    }
    return lines;
  }

  /** Whether a table belongs in the output and in the exit status. */
  protected boolean selects(TableStatus result) {
    return true;
  }

  /** What {@code --json} prints. */
  protected Object document(List<TableStatus> results) {
    return new Document(results);
  }

  /** Writes any files that were asked for. */
  protected void save(List<TableStatus> results) {}

  protected final boolean namesGlob() {
    return patterns().stream().anyMatch(pattern -> pattern.exact().isEmpty());
  }

  protected final boolean namesExactly(TableName table) {
    return patterns().stream().anyMatch(pattern -> pattern.exact().equals(Optional.of(table)));
  }

  private List<TablePattern> patterns() {
    return tables().isEmpty()
        ? List.of(TablePattern.ALL)
        : tables().stream().map(TablePattern::parse).toList();
  }

  @Override
  public final Integer call() {
    List<TablePattern> patterns = patterns();
    Options options = calve.options();
    validate();
    Map<TableName, Result> results = new ConcurrentSkipListMap<>();
    try (ShutdownInterrupter unused = new ShutdownInterrupter();
        Backend backend = calve.openBackend()) {
      Set<TableName> tables = new LinkedHashSet<>();
      List<ExitStatus> exits = new ArrayList<>();
      patterns.forEach(pattern -> exits.add(resolve(backend, pattern, tables, results)));
      workOnAll(backend, tables, options, results);
      results.values().removeIf(Result::leftOut);
      results.values().forEach(result -> exits.add(result.exit()));

      List<TableStatus> statuses = results.values().stream().map(Result::status).toList();
      if (calve.json()) {
        calve.terminal().json(document(statuses));
      } else if (!tables.isEmpty()) {
        calve.terminal().print(summarise(statuses));
      }
      save(statuses);
      return Collections.max(exits).status();
    }
  }

  private ExitStatus resolve(
      Backend backend,
      TablePattern pattern,
      Set<TableName> tables,
      Map<TableName, Result> results) {
    List<TableName> found;
    try {
      found = backend.resolve(pattern);
    } catch (CalveException e) {
      // A catalog that does not answer, or is misnamed, would fail every table alike.
      if (e.kind() == CalveException.Kind.UNAVAILABLE || e.kind() == CalveException.Kind.USAGE) {
        throw e;
      }
      calve.showFailure("", e);
      pattern.exact().ifPresent(table -> results.put(table, failure(backend, table, e)));
      return ExitStatus.FAILED;
    }
    tables.addAll(found);
    if (found.isEmpty() && tables().isEmpty()) {
      calve.terminal().note("The catalog has no tables.");
    } else if (found.isEmpty()) {
      calve.terminal().error("No table matches " + pattern + ".");
      return ExitStatus.FAILED;
    }
    return ExitStatus.DONE;
  }

  private void workOnAll(
      Backend backend, Set<TableName> tables, Options options, Map<TableName, Result> results) {
    ExecutorService threads =
        Executors.newFixedThreadPool(
            CONCURRENT_TABLES,
            task -> {
              Thread thread = new Thread(task, "calve-table");
              thread.setDaemon(true);
              return thread;
            });
    try (ProgressMeter meter =
        new ProgressMeter(calve.terminal(), InstantSource.system(), tables.size())) {
      for (TableName table : tables) {
        threads.execute(
            () -> {
              results.put(table, workOnOne(backend, table, options, meter.observe(table)));
              meter.tableFinished();
            });
      }
      threads.shutdown();
      if (!await(threads, Long.MAX_VALUE)) {
        calve.terminal().error(INTERRUPTED);
        threads.shutdownNow();
        await(threads, STOP_SECONDS);
      }
    }
    tables.forEach(
        table ->
            results.computeIfAbsent(
                table, t -> failure(backend, t, CalveException.failed(INTERRUPTED))));
  }

  /** Leaves the interrupt cleared, so that the backend can still wait for its worker to end. */
  private static boolean await(ExecutorService threads, long seconds) {
    try {
      return threads.awaitTermination(seconds, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      return false;
    }
  }

  private Result workOnOne(
      Backend backend, TableName table, Options options, ProgressListener listener) {
    try {
      TableStatus status = work(backend, table, options, listener);
      boolean selected = selects(status);
      if (selected && !calve.json()) {
        calve.terminal().print(describe(status));
      }
      return new Result(status, exit(status), !selected);
    } catch (RuntimeException | LinkageError | VirtualMachineError | AssertionError e) {
      boolean outage =
          e instanceof CalveException known && known.kind() == CalveException.Kind.UNAVAILABLE;
      // An outage hits every table alike, and is worth one message.
      if (!outage || outages.add(CalveException.describe(e))) {
        calve.showFailure(table + ": ", e);
      }
      return failure(backend, table, e);
    }
  }

  private static Result failure(Backend backend, TableName table, Throwable cause) {
    return new Result(
        TableStatus.failed(
            backend.catalogName(), table, CalveException.describe(cause), Instant.now()),
        ExitStatus.of(cause),
        false);
  }
}
