package dev.calve.cli.assess;

import dev.calve.cli.backend.Backend;
import dev.calve.cli.tables.TableCommand;
import dev.calve.core.CalveException;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.Observer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "assess",
    description = "Report what each table needs and what blocks it. Only reads.")
public final class AssessCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", arity = "0..*", description = TABLE_HELP + " Default: all.")
  private List<String> tables = new ArrayList<>();

  @Option(names = "--html", paramLabel = "FILE", description = "Write a self-contained report.")
  private @Nullable Path html;

  @Option(names = "--csv", paramLabel = "FILE", description = "Write a row for each table.")
  private @Nullable Path csv;

  @Option(names = "--policy", paramLabel = "FILE", description = "Show what this policy would do.")
  private @Nullable Path policyFile;

  private @Nullable PolicyPreview preview;

  @Override
  protected List<String> tables() {
    return tables;
  }

  /** An assessment can take hours, so a report that cannot be written is refused first. */
  @Override
  protected void validate() {
    preview = policyFile == null ? null : PolicyPreview.read(policyFile);
    for (Path file : Stream.of(html, csv).filter(Objects::nonNull).toList()) {
      Path folder = file.toAbsolutePath().getParent();
      if (folder == null || Files.isDirectory(file)) {
        throw CalveException.usage("Cannot write %s: it is a folder.".formatted(file));
      }
      if (!Files.isDirectory(folder)) {
        throw CalveException.usage(
            "Cannot write %s: there is no folder %s.".formatted(file, folder));
      }
      if (!Files.isWritable(Files.exists(file) ? file : folder)) {
        throw CalveException.usage("Cannot write %s: permission denied.".formatted(file));
      }
    }
    if (html != null && html.equals(csv)) {
      throw CalveException.usage("--html and --csv name the same file.");
    }
  }

  @Override
  protected TableStatus work(Backend backend, TableName table, Options options, Observer observer) {
    if (preview != null) {
      return preview.assess(backend, table, options, observer);
    }
    return backend.run(Request.of(table, Action.ASSESS, options), observer);
  }

  @Override
  protected List<String> describe(TableStatus result) {
    return List.of();
  }

  @Override
  protected List<String> summarise(List<TableStatus> results) {
    return TextReport.lines(Assessed.largestFirst(results, preview != null), clients());
  }

  @Override
  protected void save(List<TableStatus> results) {
    List<Assessed> assessed = Assessed.largestFirst(results, preview != null);
    if (csv != null) {
      write(csv, CsvReport.text(assessed));
    }
    if (html != null) {
      String scope = tables.isEmpty() ? "the whole catalog" : String.join(", ", tables);
      write(html, HtmlReport.text(scope, Instant.now(), assessed, clients()));
    }
  }

  private List<ClientSettings> clients() {
    return ClientSettings.of(calve.connection().catalog(calve.environment()));
  }

  private void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw CalveException.failed("Cannot write %s: %s".formatted(file, e.getMessage()), e);
    }
    calve.terminal().note("Wrote " + file);
  }
}
