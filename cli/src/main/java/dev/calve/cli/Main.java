package dev.calve.cli;

import dev.calve.cli.command.ExitStatus;
import dev.calve.cli.command.RootCommand;
import dev.calve.cli.terminal.Terminal;
import dev.calve.core.CalveException;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.Engines;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, runs the command, and turns any failure into one message. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Terminal terminal =
        new Terminal(
            new PrintWriter(System.out, true, StandardCharsets.UTF_8),
            new PrintWriter(System.err, true, StandardCharsets.UTF_8),
            interactive());
    // picocli would search every jar for Groovy.
    System.setProperty("picocli.disable.closures", "true");
    // Standard output is for results, whatever a library prints.
    System.setOut(System.err);
    configureLogs(List.of(args).contains("--verbose"));
    System.exit(run(new RootCommand(terminal, System.getenv(), Engines::openForOneCommand), args));
  }

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22
  private static boolean interactive() {
    return System.console() != null && !"dumb".equals(System.getenv("TERM"));
  }

  /** Runs one command line, and returns its exit status. */
  public static int run(RootCommand calve, String... args) {
    boolean json = List.of(args).contains("--json");
    return Commands.line(calve, List.of(args))
        .setOut(calve.terminal().out())
        .setErr(calve.terminal().err())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(30)
        .setParameterExceptionHandler((e, unused) -> misused(calve.terminal(), e, json))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(calve, e))
        .execute(args);
  }

  private static int misused(Terminal terminal, ParameterException e, boolean json) {
    String message =
        CalveException.describe(e.getCause() instanceof CalveException c ? c : plain(e));
    if (e instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      message += ". Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
    }
    terminal.error(message);
    terminal.note("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    if (json) {
      terminal.json(new Failure(List.of(), message));
    }
    return ExitStatus.USAGE.status();
  }

  private static CalveException plain(ParameterException e) {
    return CalveException.usage(String.valueOf(e.getMessage()));
  }

  private static int failed(RootCommand calve, Exception e) {
    calve.showFailure("", e);
    if (calve.json() && !calve.terminal().wroteJson()) {
      calve.terminal().json(new Failure(List.of(), CalveException.describe(e)));
    }
    return ExitStatus.of(e).status();
  }

  private static void configureLogs(boolean verbose) {
    System.getProperties()
        .putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", verbose ? "info" : "off");
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "error");
  }

  /** The JSON document of a command that never reached its tables. */
  record Failure(List<TableStatus> tables, String error) {}
}
