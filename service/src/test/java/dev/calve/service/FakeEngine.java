package dev.calve.service;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** An engine whose jobs can be held, refused and failed at will. The e2e tests use the real one. */
final class FakeEngine implements Engine {
  final Map<TableName, Table> tables = new ConcurrentHashMap<>();
  final List<String> runs = new CopyOnWriteArrayList<>();
  final List<String> assessed = new CopyOnWriteArrayList<>();
  final List<String> commits = new CopyOnWriteArrayList<>();

  volatile CalveException outage;

  static final class Table {
    final Map<String, String> properties = new ConcurrentHashMap<>();
    final AtomicInteger reads = new AtomicInteger();
    final AtomicInteger listings = new AtomicInteger();
    volatile String type = "TABLE";
    volatile String owner = "etl";
    volatile Plan.Strategy strategy = Plan.Strategy.REFERENCE;
    volatile String location = "";
    volatile int journal;
    volatile long files;
    volatile Instant lastWrite = Instant.EPOCH;
    volatile CountDownLatch gate = new CountDownLatch(0);
    volatile RuntimeException failure;
    volatile boolean refused;
    volatile Code refusal = Code.VIEW;
    volatile Runnable afterFirstWrite = () -> {};
    volatile Runnable afterSwap = () -> {};
    volatile List<Finding> findings = List.of();

    Table hold() {
      gate = new CountDownLatch(1);
      return this;
    }
  }

  Table add(String name) {
    return tables.computeIfAbsent(TableName.parse(name), unused -> new Table());
  }

  @Override
  public List<TableName> resolve(TablePattern pattern) {
    pattern.exact().ifPresent(name -> status(name, Options.DEFAULTS));
    return tables.keySet().stream().filter(pattern::matches).sorted().toList();
  }

  @Override
  public Optional<HiveTable> describe(TableName name) {
    if (outage != null) {
      throw outage;
    }
    Layout layout = new Layout(List.of(), "", "", "", Map.of(), List.of());
    return Optional.ofNullable(tables.get(name))
        .map(
            t ->
                new HiveTable(
                    name,
                    t.type,
                    false,
                    t.owner,
                    t.location,
                    layout,
                    List.of(),
                    Map.copyOf(t.properties)));
  }

  @Override
  public TableStatus status(TableName name, Options options) {
    TableStatus status = statusWithoutListing(name, options);
    tables.get(name).listings.incrementAndGet();
    return status.withFindings(tables.get(name).findings);
  }

  @Override
  public TableStatus statusWithoutListing(TableName name, Options options) {
    HiveTable entry = describe(name).orElseThrow(() -> CalveException.notFound("No " + name));
    Table table = tables.get(name);
    table.reads.incrementAndGet();
    return TableStatus.of("default", entry, Instant.now())
        .withPhase(
            entry.flag("finalized")
                ? Phase.FINALIZED
                : entry.iceberg() ? Phase.CONVERTED : Phase.HIVE)
        .withRollBack(entry.iceberg())
        .withPlan(
            table.files == 0
                ? null
                : new Plan(table.strategy, 1, table.files, 0, 0, 0, null, List.of(), null))
        .withHistory(table.journal, Instant.now(), List.of())
        .withFindings(table.findings.stream().filter(f -> f.code() != Code.LATE_FILES).toList());
  }

  @Override
  public Instant lastWrite(TableName name) {
    return tables.get(name).lastWrite;
  }

  @Override
  public TableStatus run(Request request, ProgressListener observer) {
    TableStatus status = status(request.table(), request.options());
    Table table = tables.get(request.table());
    if (request.action() == Action.ASSESS
        || (request.dryRun() && request.action() == Action.MIGRATE)) {
      return assess(status, table);
    }
    if (request.dryRun()) {
      return status;
    }
    if (status.phase() == Phase.CONVERTED) {
      return runOnIceberg(request, table, observer);
    }
    observer.phase(status.withPhase(Phase.CONVERTING));
    observer.progress(new Progress("reading footers", 1, 2));
    runs.add(request.table().toString());
    try {
      table.gate.await();
    } catch (InterruptedException e) {
      throw CalveException.failed("Interrupted.", e);
    }
    if (table.failure != null) {
      throw table.failure;
    }
    if (table.refused && !request.options().allowRewrite()) {
      return status
          .withPhase(Phase.BLOCKED)
          .withFindings(List.of(Finding.blocker(table.refusal, "No\0.", "Fix it.")));
    }
    // Like a cut-over that first syncs its snapshot, swaps, and then takes in late files.
    observer.beforeCommit();
    table.afterFirstWrite.run();
    if (request.action() != Action.SNAPSHOT) {
      observer.beforeCutOver();
      observer.beforeCommit();
      table.properties.put("table_type", "ICEBERG");
      table.afterSwap.run();
    }
    observer.beforeCommit();
    commits.add(request.table().toString());
    return status(request.table(), request.options());
  }

  private TableStatus assess(TableStatus status, Table table) {
    assessed.add(status.table().toString());
    if (table.failure != null) {
      throw table.failure;
    }
    if (table.refused) {
      return status
          .withPhase(Phase.BLOCKED)
          .withFindings(List.of(Finding.blocker(table.refusal, "No.", "Fix it.")));
    }
    long toRewrite = table.strategy == Plan.Strategy.REWRITE ? 40 : 0;
    return status.withPlan(
        new Plan(
            table.strategy, 1, 2, 100, toRewrite / 40, toRewrite, table.lastWrite, List.of(), 7L));
  }

  private TableStatus runOnIceberg(Request request, Table table, ProgressListener observer) {
    if (request.action() != Action.MIGRATE) {
      runs.add(request.action().label() + " " + request.table());
      observer.beforeCommit();
      table.afterFirstWrite.run();
      observer.beforeCommit();
      table.findings = List.of();
    }
    if (request.action() == Action.FINALIZE) {
      table.properties.put("finalized", "true");
    }
    if (request.action() == Action.ROLLBACK) {
      table.properties.remove("table_type");
    }
    return status(request.table(), request.options());
  }

  @Override
  public void close() {}
}
