package dev.calve.cli.live;

import dev.calve.cli.command.ActionCommand;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    description = "Bring a snapshot up to date; after a cut-over, take in late Hive files.")
public final class SyncCommand extends ActionCommand {
  @Option(names = "--drop-missing", description = "Forget files that have vanished.")
  private boolean dropMissing;

  @Option(
      names = "--after-finalize",
      description = "Also append new files to a finalized table, each once.")
  private boolean afterFinalize;

  public SyncCommand() {
    super(Action.SYNC);
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options)
        .withLifecycle(new LifecycleOptions(null, dropMissing, false, afterFinalize));
  }
}
