package dev.calve.cli;

import dev.calve.core.CalveException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the demo in the help. The launcher runs the demo itself, on the sandbox's class path. */
@Command(
    name = "demo",
    description = "Show events converting and evolving sample tables, on local servers.")
final class DemoCommand implements Runnable {
  @Option(names = "--stay", description = "Keep the servers running afterwards.")
  boolean stay;

  @Override
  public void run() {
    throw CalveException.usage("Run the demo from a checkout, with 'demo' first: ./calve demo");
  }
}
