package dev.calve.cli;

import dev.calve.cli.command.ExitStatus;
import dev.calve.core.CalveException;
import dev.calve.core.job.WorkerJvm;
import dev.calve.core.settings.CalveSettings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Makes an installed package's class archives. In a checkout, the build makes them. */
@Command(
    name = "prepare",
    description =
        "Make calve and its local Spark start faster. Run it once, and after a Java upgrade.")
final class PrepareCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException, InterruptedException {
    String classPath = CalveSettings.JOB_CLASS_PATH.fromLauncher().orElse(null);
    if (classPath == null) {
      throw CalveException.usage("Start calve with its launcher, which knows Spark's jars.");
    }
    boolean worker = archive(classPath, "dev.calve.jobs.worker.WorkerWarmUp");
    boolean command = archive(System.getProperty("java.class.path"), CliWarmUp.class.getName());
    return (worker && command ? ExitStatus.DONE : ExitStatus.FAILED).status();
  }

  private static boolean archive(String classPath, String mainClass)
      throws IOException, InterruptedException {
    List<String> command = WorkerJvm.command();
    command.addAll(List.of("-cp", classPath, mainClass));
    return new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
  }
}
