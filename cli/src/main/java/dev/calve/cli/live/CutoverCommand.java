package dev.calve.cli.live;

import dev.calve.cli.command.ActionCommand;
import dev.calve.core.request.Action;
import picocli.CommandLine.Command;

@Command(
    name = "cutover",
    description = "Sync, verify, and give the snapshot the Hive table's name.")
public final class CutoverCommand extends ActionCommand {
  public CutoverCommand() {
    super(Action.CUTOVER);
  }
}
