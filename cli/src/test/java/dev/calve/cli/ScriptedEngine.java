package dev.calve.cli;

import dev.calve.cli.command.RootCommand;
import dev.calve.cli.terminal.Terminal;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.api.ProgressListener;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Stands in for the engine to inject faults and odd findings. The e2e module uses the real one. */
public final class ScriptedEngine implements Engine {
  public final List<Request> requests = new CopyOnWriteArrayList<>();
  public final Map<String, String> environment =
      new HashMap<>(Map.of("CALVE_CATALOG", "thrift://127.0.0.1:9083"));
  public EngineSettings settings;
  public RuntimeException outage;
  public volatile boolean closed;

  private final Map<TableName, Supplier<TableStatus>> tables = new TreeMap<>();

  public record Run(int exit, String out, String err) {}

  public static TableStatus status(String table, Phase phase, Finding... findings) {
    return Json.read(
            "{\"catalog\":\"default\",\"table\":%s,\"phase\":\"%s\",\"format\":\"%s\",\"owner\":\"billing\",\"updatedAt\":\"2026-03-14T09:30:00Z\",\"history\":[]}"
                .formatted(
                    Json.text(table), phase.label(), phase == Phase.CONVERTED ? "iceberg" : "hive"),
            TableStatus.class)
        .withFindings(List.of(findings));
  }

  public ScriptedEngine with(TableStatus status) {
    return with(status.table().toString(), () -> status);
  }

  public ScriptedEngine with(String table, Supplier<TableStatus> outcome) {
    tables.put(TableName.parse(table), outcome);
    return this;
  }

  public Run calve(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal = new Terminal(new PrintWriter(out), new PrintWriter(err), false);
    int exit =
        Main.run(
            new RootCommand(
                terminal,
                environment,
                given -> {
                  settings = given;
                  return this;
                }),
            args);
    return new Run(exit, out.toString(), err.toString());
  }

  @Override
  public List<TableName> resolve(TablePattern pattern) {
    if (outage != null) {
      throw outage;
    }
    List<TableName> found = tables.keySet().stream().filter(pattern::matches).toList();
    if (found.isEmpty() && pattern.exact().isPresent()) {
      throw CalveException.notFound("There is no table " + pattern + ".");
    }
    return found;
  }

  @Override
  public Optional<HiveTable> describe(TableName table) {
    Layout layout = new Layout(List.of(), "", "", "", Map.of(), List.of());
    return Optional.of(
        new HiveTable(
            table,
            "EXTERNAL_TABLE",
            false,
            null,
            "",
            layout,
            List.of(),
            Map.of("table_type", tables.get(table).get().format())));
  }

  @Override
  public TableStatus status(TableName table, Options options) {
    if (!tables.containsKey(table)) {
      throw CalveException.notFound("There is no table " + table + ".");
    }
    return tables.get(table).get();
  }

  @Override
  public Instant lastWrite(TableName table) {
    throw new UnsupportedOperationException();
  }

  @Override
  public TableStatus run(Request request, ProgressListener listener) {
    requests.add(request);
    return status(request.table(), request.options());
  }

  @Override
  public void close() {
    closed = true;
  }
}
