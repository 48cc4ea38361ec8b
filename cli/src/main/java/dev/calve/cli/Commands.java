package dev.calve.cli;

import dev.calve.cli.assess.AssessCommand;
import dev.calve.cli.assess.SparkDefaultsCommand;
import dev.calve.cli.command.RootCommand;
import dev.calve.cli.doctor.DoctorCommand;
import dev.calve.cli.evolve.EvolveCommand;
import dev.calve.cli.evolve.ExplainCommand;
import dev.calve.cli.evolve.OptimizeCommand;
import dev.calve.cli.live.CutoverCommand;
import dev.calve.cli.live.FinalizeCommand;
import dev.calve.cli.live.MirrorCommand;
import dev.calve.cli.live.ReclaimCommand;
import dev.calve.cli.live.RollbackCommand;
import dev.calve.cli.live.SnapshotCommand;
import dev.calve.cli.live.SyncCommand;
import dev.calve.cli.service.PauseCommands;
import dev.calve.cli.service.ServeCommand;
import dev.calve.cli.tables.MigrateCommand;
import dev.calve.cli.tables.StatusCommand;
import dev.calve.cli.tables.VerifyCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Builds the command line. Reading every command's options takes longer than starting the JVM, so a
 * command that the arguments do not name gets only its name and description.
 */
final class Commands {
  private static final List<Class<?>> ALL =
      List.of(
          DemoCommand.class,
          ServeCommand.class,
          AssessCommand.class,
          SparkDefaultsCommand.class,
          MigrateCommand.class,
          SnapshotCommand.class,
          SyncCommand.class,
          CutoverCommand.class,
          EvolveCommand.class,
          VerifyCommand.class,
          ExplainCommand.class,
          RollbackCommand.class,
          FinalizeCommand.class,
          OptimizeCommand.class,
          ReclaimCommand.class,
          MirrorCommand.class,
          StatusCommand.class,
          PauseCommands.Pause.class,
          PauseCommands.Resume.class,
          DoctorCommand.class,
          PrepareCommand.class,
          CompletionCommand.class);

  private Commands() {}

  static CommandLine line(RootCommand calve, List<String> arguments) {
    CommandLine line = new CommandLine(calve);
    for (Class<?> type : ALL) {
      Command command = type.getAnnotation(Command.class);
      if (arguments.contains(command.name()) || arguments.contains("completion")) {
        line.addSubcommand(command.name(), type);
      } else {
        CommandSpec named = CommandSpec.create();
        named.usageMessage().description(command.description());
        line.addSubcommand(command.name(), named);
      }
    }
    return line;
  }
}
