package dev.calve.cli.tables;

import dev.calve.cli.Exit;
import dev.calve.cli.backend.Backend;
import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Severity;
import dev.calve.core.request.Options;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.Observer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Tables that are named are shown in full; a glob gets a line for each. */
@Command(name = "status", description = "Show phase, findings, evidence and history.")
public final class StatusCommand extends TableCommand {
  /** Outstanding whatever their severity. */
  private static final Set<Code> LATE_OR_MISSING =
      Set.of(Code.LATE_FILES, Code.LATE_OVERWRITE, Code.MISSING_FILES);

  @Parameters(paramLabel = "TABLE", arity = "0..*", description = TABLE_HELP + " Default: all.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--check",
      description = "Exit with 3 while a blocker, or late or missing files, are outstanding.")
  private boolean check;

  @Override
  protected List<String> tables() {
    return tables;
  }

  @Override
  protected TableStatus work(Backend backend, TableName table, Options options, Observer observer) {
    return backend.status(table, options);
  }

  @Override
  protected Exit exit(TableStatus result) {
    boolean outstanding =
        Exit.of(result) != Exit.DONE
            || result.findings().stream().anyMatch(f -> LATE_OR_MISSING.contains(f.code()));
    return check && outstanding ? Exit.BLOCKED : Exit.DONE;
  }

  @Override
  protected List<String> describe(TableStatus result) {
    return namesGlob() ? List.of() : StatusText.full(result);
  }

  @Override
  protected List<String> summarise(List<TableStatus> results) {
    if (!namesGlob()) {
      return List.of();
    }
    TextTable overview = new TextTable().row("TABLE", "PHASE", "FORMAT", "OWNER", "FINDINGS");
    for (TableStatus status : results) {
      overview.row(
          status.table().toString(),
          status.phase().label(),
          status.format(),
          Objects.requireNonNullElse(status.owner(), "-"),
          StatusText.codes(status));
    }
    List<String> lines = overview.lines("");
    for (TableStatus status : results) {
      if (status.findings().stream().anyMatch(f -> f.severity() != Severity.INFO)) {
        lines.add("");
        lines.addAll(StatusText.outcome(status));
      }
    }
    lines.add("");
    lines.add(StatusText.tally(results));
    return lines;
  }
}
