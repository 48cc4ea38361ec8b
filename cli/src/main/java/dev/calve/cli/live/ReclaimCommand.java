package dev.calve.cli.live;

import dev.calve.cli.command.ActionCommand;
import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Reclaimed;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "reclaim", description = "List, or delete, what a finalized table no longer needs.")
public final class ReclaimCommand extends ActionCommand {
  @Option(names = "--yes", description = "Delete the files. This cannot be undone.")
  private boolean yes;

  public ReclaimCommand() {
    super(Action.RECLAIM);
  }

  @Override
  protected Request request(TableName table, Options options) {
    return new Request(table, Action.RECLAIM, options, calve.dryRun() || !yes);
  }

  @Override
  protected List<String> describe(TableStatus result) {
    List<String> lines = StatusText.outcomeWithBlockers(result, Code.FILES_SHARED);
    Reclaimed reclaimed = result.reclaimed();
    if (reclaimed != null && reclaimed.files() > 0) {
      TextTable files = new TextTable().row("KIND", "SIZE", "FILE");
      reclaimed
          .listed()
          .forEach(file -> files.row(file.kind(), Units.bytes(file.bytes()), file.location()));
      lines.addAll(files.lines("  "));
      long rest = reclaimed.files() - reclaimed.listed().size();
      if (rest > 0) {
        lines.add("  And %s.".formatted(Units.count(rest, "more file")));
      }
    }
    return lines;
  }
}
