package dev.calve.cli.service;

import dev.calve.cli.command.ExitStatus;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The service as a child that cannot outlive this process. A signal is passed on; after a kill, the
 * child sees its standard input close.
 */
final class ServiceProcess {
  private static final long STOP_SECONDS = 60;
  private static final Set<Integer> STOPPED_BY_SIGNAL = Set.of(129, 130, 143);

  private ServiceProcess() {}

  static int run(ProcessBuilder program) throws IOException, InterruptedException {
    Process service =
        program.redirectOutput(Redirect.INHERIT).redirectError(Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(service)));
    return status(service.waitFor());
  }

  private static void stop(Process service) {
    service.toHandle().destroy();
    try {
      if (!service.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
        service.descendants().forEach(ProcessHandle::destroyForcibly);
        service.destroyForcibly();
      }
      // Otherwise a clean stop would exit with the signal's number.
      Runtime.getRuntime().halt(status(service.waitFor()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static int status(int child) {
    if (child == 0 || STOPPED_BY_SIGNAL.contains(child)) {
      return ExitStatus.DONE.status();
    }
    return child == ExitStatus.USAGE.status() ? child : ExitStatus.FAILED.status();
  }
}
