package dev.calve.sandbox.product;

import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Command lines for the checkout's {@code ./calve}. */
public final class Launcher {
  private Launcher() {}

  /** It builds nothing, finds none of the user's own clusters, and is tuned to start quickly. */
  public static ProcessBuilder calve(List<String> arguments) {
    return calve(Checkout.root().resolve("calve"), arguments);
  }

  /** The same for another copy of the command, such as a package's. */
  public static ProcessBuilder calve(Path script, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(script.toString()));
    command.addAll(arguments);
    ProcessBuilder program = new ProcessBuilder(command);
    Map<String, String> environment = program.environment();
    Jvm.isolate(environment);
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("CALVE_NO_BUILD", "1");
    for (String variable : List.of("CALVE_JAVA_OPTS", "CALVE_SERVICE_OPTS")) {
      environment.put(variable, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    }
    return program;
  }
}
