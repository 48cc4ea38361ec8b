package dev.calve.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the completion script, which the package also holds. */
@Command(
    name = "completion",
    description = "Print shell completion: source <(calve completion), in bash or zsh.")
@SuppressWarnings("NullAway.Init") // picocli sets the field
final class CompletionCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    CommandLine root = spec.root().commandLine();
    root.getOut().println(AutoComplete.bash("calve", root));
  }
}
