package dev.calve.cli.evolve;

import dev.calve.cli.command.ActionCommand;
import dev.calve.cli.terminal.StatusText;
import dev.calve.core.evolve.SortTerm;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "optimize",
    description = "Merge small files and deletes, sort, and write statistics.")
public final class OptimizeCommand extends ActionCommand {
  @Option(
      names = "--sort-by",
      paramLabel = "COLUMNS",
      description = "The table's new sort order, such as 'country, ts DESC'. '()' removes it.")
  private List<String> sortBy = new ArrayList<>();

  public OptimizeCommand() {
    super(Action.OPTIMIZE);
  }

  @Override
  protected void validate() {
    order();
  }

  private @Nullable String order() {
    return sortBy.isEmpty() ? null : SortTerm.checked(sortBy);
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options).withSortBy(order());
  }

  @Override
  protected List<String> describe(TableStatus result) {
    return StatusText.outcomeWithBlockers(result);
  }
}
