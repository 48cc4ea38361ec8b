package dev.calve.cli.tables;

import dev.calve.cli.backend.Backend;
import dev.calve.cli.command.ExitStatus;
import dev.calve.cli.command.TableCommand;
import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Options;
import dev.calve.core.status.Kind;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows named tables in full, and the tables of a glob in a line each. */
@Command(name = "status", description = "Show phase, findings, evidence and history.")
public final class StatusCommand extends TableCommand {
  /** The findings that fail {@code --check} even where they are no blockers. */
  private static final Set<Code> WRONG_ROWS =
      Set.of(
          Code.LATE_FILES,
          Code.LATE_OVERWRITE,
          Code.MISSING_FILES,
          Code.MOST_DATA_REMOVED,
          Code.PARTITION_DOUBLED);

  @Parameters(paramLabel = "TABLE", arity = "0..*", description = TABLE_HELP + " Default: all.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--check",
      description =
          "Exit with 3 while a blocker, late or missing files, or a suspect overwrite are outstanding.")
  private boolean check;

  @Mixin private StatusFilter filter = new StatusFilter();

  @Override
  protected boolean selects(TableStatus result) {
    return filter.matches(result);
  }

  @Override
  protected List<String> tables() {
    return tables;
  }

  @Override
  protected TableStatus work(
      Backend backend, TableName table, Options options, ProgressListener listener) {
    return backend.status(table, options);
  }

  @Override
  protected ExitStatus exit(TableStatus result) {
    boolean outstanding =
        ExitStatus.of(result) != ExitStatus.DONE
            || result.findings().stream().anyMatch(f -> WRONG_ROWS.contains(f.code()));
    return check && outstanding ? ExitStatus.BLOCKED : ExitStatus.DONE;
  }

  @Override
  protected List<String> describe(TableStatus result) {
    return namesGlob() ? List.of() : StatusText.full(result);
  }

  @Override
  protected List<String> summarise(List<TableStatus> results) {
    if (results.isEmpty()) {
      return List.of("No table matches the filters.");
    }
    if (!namesGlob()) {
      return List.of();
    }
    TextTable overview = new TextTable().row("TABLE", "PHASE", "FORMAT", "OWNER", "FINDINGS");
    for (TableStatus status : results) {
      overview.row(
          status.table().toString(),
          status.phase().label(),
          status.kind() == Kind.TABLE ? status.format() : status.kind().label(),
          Objects.requireNonNullElse(status.owner(), "-"),
          StatusText.codes(status));
    }
    List<String> lines = overview.lines("");
    boolean anyFinding = results.stream().anyMatch(status -> !status.findings().isEmpty());
    lines.add(
        StatusText.tally(results) + (anyFinding ? " calve status TABLE explains a finding." : ""));
    return lines;
  }
}
