package dev.calve.cli.tables;

import dev.calve.cli.command.ActionCommand;
import dev.calve.core.request.Action;
import picocli.CommandLine.Command;

@Command(name = "verify", description = "Compare source and result again.")
public final class VerifyCommand extends ActionCommand {
  public VerifyCommand() {
    super(Action.VERIFY);
  }
}
