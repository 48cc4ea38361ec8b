package dev.calve.cli;

import dev.calve.cli.terminal.Terminal;
import dev.calve.engine.EngineRehearsal;
import dev.calve.engine.Engines;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Makes the command's class archive, or, given a folder, loads the classes for it. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length == 0) {
      System.exit(EngineRehearsal.archive(Rehearsal.class));
    }
    EngineRehearsal.run(args[0], Rehearsal::runCommands);
    System.exit(0);
  }

  private static void runCommands(Map<String, String> environment) {
    PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    for (String line : List.of("--help", "migrate db.t --catalog glue --json")) {
      Main.run(
          new Calve(new Terminal(out, out, false), environment, Engines::open),
          line.split(" ", -1));
    }
  }
}
