package dev.calve.cli.command;

import dev.calve.cli.backend.Backend;
import dev.calve.cli.terminal.Terminal;
import dev.calve.core.CalveException;
import dev.calve.core.request.Options;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The top command. Its options hold for every command, before or after the command's name. */
@Command(
    name = "calve",
    description = "Moves a Hive warehouse to Apache Iceberg, verified, while it is in use.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = RootCommand.Version.class,
    abbreviateSynopsis = true,
    sortOptions = false,
    optionListHeading = "%nOptions:%n",
    commandListHeading = "%nCommands:%n",
    footer =
        "%nExit status: 0 done or nothing to do, 1 failed, 2 wrong usage, 3 some table is blocked.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class RootCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final Map<String, String> environment;
  private final Function<EngineSettings, Engine> engines;

  @Spec private CommandSpec spec;
  @Mixin private final BackendOptions backendOptions = new BackendOptions();
  @Mixin private final ConversionOptions conversion = new ConversionOptions();

  @Option(
      names = "--dry-run",
      scope = ScopeType.INHERIT,
      order = 30,
      description = "Print the plan and change nothing.")
  private boolean dryRun;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      order = 31,
      description = "Print one JSON document on standard output.")
  private boolean json;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      order = 32,
      description = "Show logs and stack traces.")
  private boolean verbose;

  public RootCommand(
      Terminal terminal,
      Map<String, String> environment,
      Function<EngineSettings, Engine> engines) {
    this.terminal = terminal;
    this.environment = environment;
    this.engines = engines;
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(terminal.err());
    return ExitStatus.USAGE.status();
  }

  public Terminal terminal() {
    return terminal;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public BackendOptions backendOptions() {
    return backendOptions;
  }

  public Backend openBackend() {
    return backendOptions.open(environment, engines, terminal::warn);
  }

  public Options options() {
    return conversion.options();
  }

  public boolean dryRun() {
    return dryRun;
  }

  public boolean verbose() {
    return verbose;
  }

  public boolean json() {
    return json;
  }

  /** Shows a failure as one line, and its stack trace only if that was asked for. */
  public void showFailure(String prefix, Throwable failure) {
    terminal.error(prefix + CalveException.describe(failure));
    if (verbose) {
      failure.printStackTrace(terminal.err());
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = RootCommand.class.getPackage().getImplementationVersion();
      return new String[] {"calve " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
