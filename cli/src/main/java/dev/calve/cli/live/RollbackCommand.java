package dev.calve.cli.live;

import dev.calve.cli.tables.ActionCommand;
import dev.calve.core.request.Action;
import dev.calve.core.request.Lifecycle;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "rollback", description = "Go back to Hive, keeping later writes.")
public final class RollbackCommand extends ActionCommand {
  /** The states to which a table can go back. */
  enum Point {
    NOW,
    CUTOVER
  }

  @Option(
      names = "--to",
      paramLabel = "now|cutover",
      description = "With cutover, discard what was written since, and list it. Default: now.")
  private Point to = Point.NOW;

  public RollbackCommand() {
    super(Action.ROLLBACK);
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options)
        .withLifecycle(new Lifecycle(null, false, to == Point.CUTOVER));
  }
}
