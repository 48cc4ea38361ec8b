package dev.calve.cli.doctor;

import dev.calve.cli.command.ExitStatus;
import dev.calve.cli.command.RootCommand;
import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.doctor.Check;
import dev.calve.engine.doctor.Doctor;
import dev.calve.engine.settings.ServiceConf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Checks an installation with the settings that the service would have. */
@Command(
    name = "doctor",
    description = "Check the catalog, storage, Kafka and the job runner, and say what to fix.")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
public final class DoctorCommand implements Callable<Integer> {
  @ParentCommand private RootCommand calve;

  @Parameters(
      arity = "0..1",
      paramLabel = "TABLE",
      description = "The table on which to try the storage. Default: the first.")
  private String table = "*";

  @Option(names = "--kafka", paramLabel = "HOST:PORT", description = "The brokers.")
  private @Nullable String kafka;

  /** The JSON document. */
  record Report(List<Check> checks) {}

  @Override
  public Integer call() throws IOException {
    Map<String, String> conf =
        ServiceConf.read(
            calve.environment(),
            System.getProperties(),
            calve.backendOptions().serviceConf(calve.environment()),
            calve.terminal()::warn);
    if (CalveSettings.CATALOG.find(conf).isEmpty()) {
      throw CalveException.usage(
          "doctor runs where calve works, and needs --catalog thrift://HOST:PORT or --catalog glue.");
    }
    TablePattern tables = TablePattern.parse(table);
    List<Check> checks = new ArrayList<>();
    Consumer<Check> report =
        check -> {
          checks.add(check);
          if (!calve.json()) {
            calve
                .terminal()
                .print(
                    "%-8s %-8s %s"
                        .formatted(check.outcome().label(), check.name(), check.message()));
          }
        };

    report.accept(
        Optional.ofNullable(kafka)
            .or(() -> CalveSettings.KAFKA.find(conf))
            .map(servers -> KafkaCheck.run(servers, conf))
            .orElse(
                Check.skipped(
                    "kafka",
                    "No --kafka was given. Only the service's events and statuses need it.")));
    Path workDir = Files.createTempDirectory("calve-");
    Doctor.examine(
        ServiceConf.forEngine(conf, calve.environment(), workDir),
        tables,
        calve.options().root(),
        CalveSettings.EVENTS_POLL.in(conf),
        report);

    if (calve.json()) {
      calve.terminal().json(new Report(checks));
    }
    if (checks.stream().anyMatch(check -> check.outcome() == Check.Outcome.FAILED)) {
      return ExitStatus.FAILED.status();
    }
    FileUtils.deleteQuietly(workDir.toFile());
    return ExitStatus.DONE.status();
  }
}
