package dev.calve.cli.evolve;

import dev.calve.cli.command.ActionCommand;
import dev.calve.cli.terminal.StatusText;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "evolve",
    description = "Change an Iceberg table's columns or partitioning, as one commit.")
public final class EvolveCommand extends ActionCommand {
  @Option(
      names = "--add-column",
      paramLabel = "NAME=TYPE",
      description =
          "Add a column, or a field as in address.zip=string. Repeatable, as are the next four.")
  private List<String> add = new ArrayList<>();

  @Option(names = "--drop-column", paramLabel = "NAME", description = "Drop a column.")
  private List<String> drop = new ArrayList<>();

  @Option(names = "--rename-column", paramLabel = "OLD=NEW", description = "Rename a column.")
  private List<String> rename = new ArrayList<>();

  @Option(names = "--retype-column", paramLabel = "NAME=TYPE", description = "Widen a column.")
  private List<String> retype = new ArrayList<>();

  @Option(
      names = "--move-column",
      paramLabel = "NAME=PLACE",
      description = "Move a column: first, or after:OTHER.")
  private List<String> move = new ArrayList<>();

  @Option(
      names = "--partition-by",
      paramLabel = "SPEC",
      description = "The whole new spec, such as 'hour(ts), country'.")
  private List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--rewrite-old-data",
      description = "Move the files of earlier specs to the current one.")
  private boolean rewriteOldData;

  public EvolveCommand() {
    super(Action.EVOLVE);
  }

  @Override
  protected void validate() {
    evolution().checked();
  }

  private Evolution evolution() {
    return new Evolution(
        add,
        drop,
        rename,
        retype,
        move,
        partitionBy.isEmpty() ? null : String.join(", ", partitionBy),
        rewriteOldData,
        null,
        null);
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options).withEvolution(evolution());
  }

  @Override
  protected List<String> describe(TableStatus result) {
    return StatusText.outcomeWithBlockers(result, Code.PARTITION_OVERWRITES);
  }
}
