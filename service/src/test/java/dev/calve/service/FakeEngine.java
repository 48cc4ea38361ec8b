package dev.calve.service;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.Engine;
import dev.calve.engine.Observer;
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
  final List<String> commits = new CopyOnWriteArrayList<>();

  static final class Table {
    final Map<String, String> properties = new ConcurrentHashMap<>();
    final AtomicInteger looks = new AtomicInteger();
    volatile Instant lastWrite = Instant.EPOCH;
    volatile CountDownLatch gate = new CountDownLatch(0);
    volatile RuntimeException failure;
    volatile boolean refused;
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
    Layout layout = new Layout(List.of(), "", "", "", Map.of(), List.of());
    return Optional.ofNullable(tables.get(name))
        .map(
            t ->
                new HiveTable(
                    name, "TABLE", false, "etl", "", layout, List.of(), Map.copyOf(t.properties)));
  }

  @Override
  public TableStatus status(TableName name, Options options) {
    HiveTable entry = describe(name).orElseThrow(() -> CalveException.notFound("No " + name));
    tables.get(name).looks.incrementAndGet();
    return TableStatus.of("default", entry, Instant.now())
        .withPhase(entry.iceberg() ? Phase.CONVERTED : Phase.HIVE)
        .withRollBack(entry.iceberg())
        .withFindings(tables.get(name).findings);
  }

  @Override
  public Instant lastWrite(TableName name) {
    return tables.get(name).lastWrite;
  }

  @Override
  public TableStatus run(Request request, Observer observer) {
    TableStatus status = status(request.table(), request.options());
    Table table = tables.get(request.table());
    if (status.phase() == Phase.CONVERTED || request.dryRun()) {
      return status;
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
          .withFindings(List.of(Finding.blocker(Code.VIEW, "No\0.", "Fix it.")));
    }
    observer.beforeCommit();
    commits.add(request.table().toString());
    table.properties.put("table_type", "ICEBERG");
    return status(request.table(), request.options());
  }

  @Override
  public void close() {}
}
