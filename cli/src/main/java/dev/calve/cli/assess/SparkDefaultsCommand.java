package dev.calve.cli.assess;

import dev.calve.cli.command.RootCommand;
import dev.calve.core.job.SparkVersion;
import java.io.File;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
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

  @Option(
      names = "--spark-version",
      paramLabel = "VERSION",
      description = "3.5 or 4.1. Default: that of SPARK_HOME, or else 3.5.")
  private @Nullable String release;

  @Override
  public void run() {
    SparkVersion version =
        Optional.ofNullable(release)
            .map(SparkVersion::of)
            .or(
                () ->
                    Optional.ofNullable(calve.environment().get("SPARK_HOME"))
                        .flatMap(home -> SparkVersion.ofJars(new File(home, "jars").list())))
            .orElse(SparkVersion.V3_5);
    ClientSettings.spark(calve.backendOptions().catalog(calve.environment()), version)
        .settings()
        .forEach(spec.commandLine().getOut()::println);
  }
}
