package dev.calve.cli.live;

import dev.calve.cli.command.ActionCommand;
import dev.calve.core.api.RequestBody.RollbackPoint;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "rollback", description = "Go back to Hive, keeping later writes.")
public final class RollbackCommand extends ActionCommand {

  @Option(
      names = "--to",
      paramLabel = "now|cutover",
      description = "With cutover, discard what was written since, and list it. Default: now.")
  private RollbackPoint to = RollbackPoint.NOW;

  public RollbackCommand() {
    super(Action.ROLLBACK);
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options)
        .withLifecycle(new LifecycleOptions(null, false, to == RollbackPoint.CUTOVER));
  }
}
