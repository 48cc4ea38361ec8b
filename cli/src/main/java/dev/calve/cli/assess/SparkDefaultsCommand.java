package dev.calve.cli.assess;

import dev.calve.cli.command.RootCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** Prints the settings that install the Spark extension. It contacts nothing. */
@Command(
    name = "spark-defaults",
    description = "Print the lines for spark-defaults.conf that keep Hive's jobs working.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class SparkDefaultsCommand implements Runnable {
  @ParentCommand private RootCommand calve;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    ClientSettings.spark(calve.backendOptions().catalog(calve.environment()))
        .settings()
        .forEach(spec.commandLine().getOut()::println);
  }
}
