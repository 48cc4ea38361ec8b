package dev.calve.e2e.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import java.util.List;
import java.util.function.Function;

/** Sends evolve requests in the words of the command line. */
public record Evolving(Engine engine, String table, Options options, ProgressListener observer) {
  static Evolving on(String table) {
    return new Evolving(Lake.engine(), table, Options.DEFAULTS, ProgressListener.NONE);
  }

  /** Converts the table first, without copying a file. */
  static Evolving converted(String table) {
    TableStatus status = Lake.run(Action.MIGRATE, table, Options.DEFAULTS);
    assertThat(status.phase()).as("%s", status).isEqualTo(Phase.CONVERTED);
    return on(table);
  }

  Evolving with(Options other) {
    return new Evolving(engine, table, other, observer);
  }

  /** Runs something between a step's work and its commit. */
  Evolving beforeCommit(Runnable writer) {
    return new Evolving(
        engine,
        table,
        options,
        new ProgressListener() {
          @Override
          public void beforeCommit() {
            writer.run();
          }
        });
  }

  /** Changes like "add a=int; spec hour(ts); rewrite". */
  TableStatus ask(String changes) {
    List<String> parts = List.of(changes.split("; "));
    Function<String, List<String>> of =
        verb ->
            parts.stream()
                .filter(c -> c.startsWith(verb + " "))
                .map(c -> c.substring(verb.length() + 1))
                .toList();
    Evolution evolution =
        new Evolution(
            of.apply("add"),
            of.apply("drop"),
            of.apply("rename"),
            of.apply("retype"),
            of.apply("move"),
            of.apply("spec").stream().findFirst().orElse(null),
            parts.contains("rewrite"),
            null,
            null);
    return engine.run(
        Request.of(TableName.parse(table), Action.EVOLVE, options).withEvolution(evolution),
        observer);
  }

  public TableStatus apply(String changes) {
    TableStatus status = ask(changes);
    assertThat(status.findings()).as(changes).noneMatch(Finding::blocks);
    return status;
  }
}
