package dev.calve.cli.assess;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.calve.cli.backend.Backend;
import dev.calve.cli.command.ExitStatus;
import dev.calve.cli.command.TableCommand;
import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.policy.Policy;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Kind;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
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

  @Option(
      names = "--write-policy",
      paramLabel = "FILE",
      description = "Write the waves as a policy that only observes.")
  private @Nullable Path wavePolicy;

  private final Instant now = Instant.now();
  private @Nullable PolicyPreview preview;

  /** The {@code --json} document. */
  record Document(List<TableStatus> tables, @JsonUnwrapped WarehousePlan plan) {}

  @Override
  protected List<String> tables() {
    return tables;
  }

  /** An assessment can take hours, so a report that cannot be written is refused first. */
  @Override
  protected void validate() {
    preview = policyFile == null ? null : PolicyPreview.read(policyFile);
    List<Path> files = Stream.of(html, csv, wavePolicy).filter(Objects::nonNull).toList();
    for (Path file : files) {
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
    if (files.stream().map(f -> f.toAbsolutePath().normalize()).distinct().count() < files.size()) {
      throw CalveException.usage("Two of --html, --csv and --write-policy name the same file.");
    }
    if (wavePolicy != null && policyFile != null) {
      throw CalveException.usage("Give --policy to try a policy, or --write-policy, but not both.");
    }
    if (wavePolicy != null && WavePolicy.enforcedIn(wavePolicy)) {
      throw CalveException.usage(
          "%s is a policy with rules in force. Give --write-policy another file, or delete that one."
              .formatted(wavePolicy));
    }
  }

  /** A view that a glob took in blocks nothing. */
  @Override
  protected ExitStatus exit(TableStatus result) {
    return result.kind() == Kind.TABLE || namesExactly(result.table())
        ? super.exit(result)
        : ExitStatus.DONE;
  }

  @Override
  protected Object document(List<TableStatus> results) {
    return new Document(results, WarehousePlan.of(assessed(results)));
  }

  private List<AssessedTable> assessed(List<TableStatus> results) {
    return AssessedTable.largestFirst(results, preview != null, now);
  }

  @Override
  protected TableStatus work(
      Backend backend, TableName table, Options options, ProgressListener listener) {
    if (preview != null) {
      return preview.assess(backend, table, options, listener);
    }
    return backend.run(Request.of(table, Action.ASSESS, options), listener);
  }

  @Override
  protected List<String> describe(TableStatus result) {
    return List.of();
  }

  @Override
  protected List<String> summarise(List<TableStatus> results) {
    return TextReport.lines(assessed(results), clients());
  }

  @Override
  protected void save(List<TableStatus> results) {
    List<AssessedTable> assessed = assessed(results);
    if (wavePolicy != null) {
      writePolicy(wavePolicy, WavePolicy.text(WarehousePlan.of(assessed), calve.options()));
    }
    if (csv != null) {
      write(csv, CsvReport.text(assessed));
    }
    if (html != null) {
      String scope = tables.isEmpty() ? "the whole catalog" : String.join(", ", tables);
      write(html, HtmlReport.text(scope, now, assessed, clients()));
    }
  }

  private void writePolicy(Path file, String text) {
    write(file, text);
    if (text.getBytes(StandardCharsets.UTF_8).length > Policy.MAX_BYTES) {
      calve
          .terminal()
          .warn(
              "The service reads a policy of up to %s. Replace names with globs, or assess fewer databases at once."
                  .formatted(Units.bytes(Policy.MAX_BYTES)));
    }
  }

  private List<ClientSettings> clients() {
    return ClientSettings.of(calve.backendOptions().catalog(calve.environment()));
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
