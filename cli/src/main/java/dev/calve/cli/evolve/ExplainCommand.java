package dev.calve.cli.evolve;

import dev.calve.cli.command.ActionCommand;
import dev.calve.cli.command.ExitStatus;
import dev.calve.cli.terminal.StatusText;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.explain.Explanation;
import dev.calve.core.explain.Explanation.Scan;
import dev.calve.core.explain.Query;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = "Show what a query scans as Hive and as Iceberg. Reads no rows.")
public final class ExplainCommand extends ActionCommand {
  @Option(names = "--where", paramLabel = "PREDICATE", description = "A condition in Spark SQL.")
  private @Nullable String where;

  @Option(
      names = "--select",
      paramLabel = "COLUMN",
      split = ",",
      description = "The columns to read. Default: all.")
  private List<String> select = new ArrayList<>();

  public ExplainCommand() {
    super(Action.EXPLAIN);
  }

  @Override
  protected void validate() {
    new Query(select, where).checked().select().forEach(ColumnPath::parse);
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options).withQuery(new Query(select, where));
  }

  @Override
  protected ExitStatus exit(TableStatus result) {
    return result.explanation() != null ? ExitStatus.DONE : super.exit(result);
  }

  @Override
  protected List<String> describe(TableStatus result) {
    Explanation explanation = result.explanation();
    if (explanation == null) {
      return StatusText.outcome(result);
    }
    TextTable sides = new TextTable().row("", "HIVE", "ICEBERG");
    BiConsumer<String, Function<Scan, List<String>>> row =
        (label, part) -> {
          List<String> hive =
              explanation.hive() == null ? List.of("-") : part.apply(explanation.hive());
          List<String> iceberg =
              explanation.iceberg() == null ? List.of("-") : part.apply(explanation.iceberg());
          for (int i = 0; i < Math.max(hive.size(), iceberg.size()); i++) {
            sides.row(
                i == 0 ? label : "",
                i < hive.size() ? hive.get(i) : "",
                i < iceberg.size() ? iceberg.get(i) : "");
          }
        };
    row.accept("Operator", scan -> List.of(scan.operator()));
    row.accept(
        "Pushed filters",
        scan -> scan.pushedFilters().isEmpty() ? List.of("none") : scan.pushedFilters());
    row.accept("Columns read", scan -> wrapped(scan.columns()));
    row.accept("Vectorised", scan -> List.of(scan.vectorized() ? "yes" : "no"));
    row.accept("Partitions", scan -> List.of(TextTable.number(scan.partitions())));
    row.accept("Files", scan -> List.of(TextTable.number(scan.files())));
    row.accept("Bytes", scan -> List.of(Units.bytes(scan.bytes())));

    List<String> lines =
        new ArrayList<>(List.of(result.table() + (where == null ? "" : " where " + where)));
    lines.addAll(sides.lines("  "));
    if (result.summary() != null) {
      lines.add(result.summary());
    }
    return lines;
  }

  private static List<String> wrapped(List<String> columns) {
    return IntStream.iterate(0, i -> i < columns.size(), i -> i + 4)
        .mapToObj(i -> String.join(", ", columns.subList(i, Math.min(i + 4, columns.size()))))
        .toList();
  }
}
