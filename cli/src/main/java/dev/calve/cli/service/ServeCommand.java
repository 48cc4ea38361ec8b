package dev.calve.cli.service;

import dev.calve.cli.command.RootCommand;
import dev.calve.core.CalveException;
import dev.calve.core.request.Options;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.settings.Setting;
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
    footer = "%nOther settings go in --conf calve.KEY=VALUE or CALVE_KEY: see docs/settings.md.")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
public final class ServeCommand implements Callable<Integer> {
  @ParentCommand private RootCommand calve;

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
    String jar = CalveSettings.SERVICE_JAR.fromLauncher().orElse("");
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
    settings.putAll(calve.backendOptions().serviceConf(calve.environment()));
    put(settings, CalveSettings.KAFKA, kafka);
    put(settings, CalveSettings.POLICY, policy);
    put(settings, CalveSettings.PORT, port);
    put(settings, CalveSettings.DATA_DIR, dataDir);
    put(settings, CalveSettings.CATALOG_NAME, catalogName);
    // As bytes, which escapes all but ASCII: the environment's encoding is not known.
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    settings.store(text, null);
    return text.toString(StandardCharsets.US_ASCII);
  }

  private static void put(Properties settings, Setting<?> setting, @Nullable String value) {
    if (value != null) {
      settings.put(setting.key(), value);
    }
  }
}
