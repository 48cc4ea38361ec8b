package dev.calve.cli;

import dev.calve.core.CalveException;
import dev.calve.core.job.WorkerJvm;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Does for a package what the build does for a checkout. */
@Command(
    name = "prepare",
    description =
        "Make calve and its local Spark start faster. Run it once, and after a Java upgrade.")
final class PrepareCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException, InterruptedException {
    String classPath = System.getProperty(WorkerJvm.CLASS_PATH);
    if (classPath == null) {
      throw CalveException.usage("Start calve with its launcher, which knows Spark's jars.");
    }
    boolean worker = archive(classPath, "dev.calve.jobs.worker.Rehearsal");
    boolean command = archive(System.getProperty("java.class.path"), Rehearsal.class.getName());
    return (worker && command ? Exit.DONE : Exit.FAILED).status();
  }

  private static boolean archive(String classPath, String rehearsal)
      throws IOException, InterruptedException {
    List<String> command = WorkerJvm.command();
    command.addAll(List.of("-cp", classPath, rehearsal));
    return new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
  }
}
