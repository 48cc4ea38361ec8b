package dev.calve.cli.serve;

import dev.calve.cli.Calve;
import dev.calve.core.CalveException;
import dev.calve.core.request.Options;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Hands its options to the service, which checks them and reports what is wrong. */
@Command(
    name = "serve",
    description = "Run the service: events, the sweep, REST and the dashboard.",
    footer = "%nOther settings go in --conf calve.KEY=VALUE or CALVE_KEY: see docs/service.md.")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
public final class ServeCommand implements Callable<Integer> {
  @ParentCommand private Calve calve;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "The brokers. Without them, only REST and the sweep run.")
  private @Nullable String kafka;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "What to convert unasked. Without one, tables are only observed.")
  private @Nullable String policy;

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080.")
  private @Nullable String port;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "For the embedded database and the jobs' logs. Default: calve-data.")
  private @Nullable String dataDir;

  @Option(
      names = "--catalog-name",
      paramLabel = "NAME",
      description = "The catalog's name in statuses. Default: default.")
  private @Nullable String catalogName;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (calve.dryRun()) {
      throw CalveException.usage("serve has no dry run. Give the policy's rules 'mode: observe'.");
    }
    if (!calve.options().equals(Options.DEFAULTS)) {
      throw CalveException.usage("For serve, the options of a conversion belong in the policy.");
    }
    ProcessBuilder program = new ProcessBuilder(command());
    program.environment().putAll(calve.environment());
    // In the environment, since other users can read a process's arguments.
    program.environment().merge("CALVE_CONF", settings(), (theirs, ours) -> theirs + "\n" + ours);
    return ServiceProcess.run(program);
  }

  private List<String> command() {
    String jar = System.getProperty("calve.service.jar", "");
    if (!Files.isRegularFile(Path.of(jar))) {
      throw CalveException.failed("The service's jar is missing. Start calve with its launcher.");
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:+ExitOnOutOfMemoryError");
    String options = calve.environment().getOrDefault("CALVE_SERVICE_OPTS", "").strip();
    if (!options.isEmpty()) {
      command.addAll(List.of(options.split("\\s+", -1)));
    }
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("calve."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.addAll(List.of("-jar", jar, "--child"));
    if (calve.verbose()) {
      command.add("--verbose");
    }
    return command;
  }

  private String settings() throws IOException {
    Properties settings = new Properties();
    settings.putAll(calve.connection().conf());
    put(settings, "calve.catalog", calve.connection().catalog(calve.environment()).orElse(null));
    put(settings, "calve.kafka", kafka);
    put(settings, "calve.policy", policy);
    put(settings, "calve.port", port);
    put(settings, "calve.data-dir", dataDir);
    put(settings, "calve.catalog-name", catalogName);
    // As bytes, which escapes all but ASCII: the environment's encoding is not known.
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    settings.store(text, null);
    return text.toString(StandardCharsets.US_ASCII);
  }

  private static void put(Properties settings, String key, @Nullable String value) {
    if (value != null) {
      settings.put(key, value);
    }
  }
}
