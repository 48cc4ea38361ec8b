package dev.calve.cli.tables;

import dev.calve.cli.command.ActionCommand;
import dev.calve.core.request.Action;
import picocli.CommandLine.Command;

@Command(name = "migrate", description = "Convert tables to Iceberg in place, under the same name.")
public final class MigrateCommand extends ActionCommand {
  public MigrateCommand() {
    super(Action.MIGRATE);
  }
}
