package dev.calve.sandbox.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Runs the demo, and stops all that it started however it ends. */
public final class Demo {
  private static final String USAGE =
      """
      Usage: calve demo [--stay] [--verbose]
      Show events converting and evolving sample tables, on local servers.
        --stay      Keep the servers running afterwards, until Ctrl-C.
        --verbose   Show a stack trace if the demo fails.
      """;

  private Demo() {}

  public static void main(String[] args) throws IOException {
    List<String> options = List.of(args);
    if (options.contains("--help") || options.contains("-h")) {
      System.out.print(USAGE);
      return;
    }
    for (String option : options) {
      if (!option.equals("--stay") && !option.equals("--verbose")) {
        System.err.print("calve: the demo has no option '" + option + "'.\n" + USAGE);
        System.exit(2);
      }
    }
    Stage stage = new Stage(Files.createTempDirectory("calve-demo-"));
    Runtime.getRuntime().addShutdownHook(new Thread(stage::close));
    try {
      run(stage, options.contains("--stay"));
    } catch (RuntimeException e) {
      report(
          stage,
          e instanceof CompletionException && e.getCause() != null ? e.getCause() : e,
          options.contains("--verbose"));
      System.exit(1);
    }
    System.exit(0);
  }

  private static void run(Stage stage, boolean stay) {
    Screen.step("Starting Kafka, a Hive Metastore, Spark and the calve service");
    stage.start();
    Screen.line("Kafka      " + stage.kafka().address());
    Screen.line("Metastore  " + stage.metastore().uri());
    Screen.line("Dashboard  " + stage.service().url());
    Conversion.show(stage);
    Evolution.show(stage);
    Waves.show(stage);
    Screen.step("All is verified.");
    if (stay) {
      stay(stage);
    }
  }

  private static void stay(Stage stage) {
    String server = " --server " + stage.service().url();
    Screen.step(
        "The servers keep running until Ctrl-C. Open " + stage.service().url() + ", or try:");
    Screen.line("./calve status" + server);
    Screen.line("./calve migrate finance.ledger --allow-rewrite" + server);
    Screen.line("./calve assess --catalog " + stage.metastore().uri());
    Screen.line("The service reloads " + stage.policy() + " when it changes.");
    while (true) {
      stage.publishEvents();
      stage.statuses().next();
    }
  }

  private static void report(Stage stage, Throwable failure, boolean verbose) {
    // After Ctrl-C the servers are gone, which is no failure to tell of.
    if (stage.keepFiles()) {
      Path folder = stage.folder();
      System.err.println(
          "calve: the demo failed: "
              + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
      System.err.println("The logs are in " + folder + ".");
      if (verbose) {
        failure.printStackTrace(System.err);
      }
    }
  }
}
