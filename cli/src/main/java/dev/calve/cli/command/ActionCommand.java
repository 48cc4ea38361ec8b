package dev.calve.cli.command;

import dev.calve.cli.backend.Backend;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command that sends one request for each of the tables named. */
public abstract class ActionCommand extends TableCommand {
  private final Action action;

  @Parameters(paramLabel = "TABLE", arity = "1..*", description = TABLE_HELP)
  private List<String> tables = new ArrayList<>();

  protected ActionCommand(Action action) {
    this.action = action;
  }

  @Override
  protected List<String> tables() {
    return tables;
  }

  /** A command with options of its own adds them to this request. */
  protected Request request(TableName table, Options options) {
    return new Request(table, action, options, calve.dryRun());
  }

  @Override
  protected TableStatus work(
      Backend backend, TableName table, Options options, ProgressListener listener) {
    return backend.run(request(table, options), listener);
  }
}
