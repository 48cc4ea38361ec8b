package dev.calve.cli.live;

import dev.calve.cli.command.ActionCommand;
import dev.calve.core.CalveException;
import dev.calve.core.request.Action;
import dev.calve.core.table.TablePattern;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "finalize", description = "Give up the way back, and hand the files to Iceberg.")
public final class FinalizeCommand extends ActionCommand {
  @Option(names = "--yes", description = "Confirm that a glob is meant.")
  private boolean yes;

  public FinalizeCommand() {
    super(Action.FINALIZE);
  }

  @Override
  protected void validate() {
    List<String> tables = tables();
    if (!yes
        && !calve.dryRun()
        && tables.stream().anyMatch(table -> TablePattern.parse(table).exact().isEmpty())) {
      throw CalveException.usage(
          "finalize cannot be undone, so a glob needs --yes. --dry-run shows what it would do.");
    }
  }
}
