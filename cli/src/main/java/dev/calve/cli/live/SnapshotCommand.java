package dev.calve.cli.live;

import dev.calve.cli.command.ActionCommand;
import dev.calve.core.CalveException;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "snapshot", description = "Build an Iceberg table beside the Hive one.")
public final class SnapshotCommand extends ActionCommand {
  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "The snapshot's name. Default: <name>_iceberg.")
  private @Nullable String as;

  @Option(
      names = "--partition-by",
      paramLabel = "SPEC",
      description = "Make it a full copy in this layout. Needs --allow-rewrite.")
  private @Nullable String partitionBy;

  public SnapshotCommand() {
    super(Action.SNAPSHOT);
  }

  @Override
  protected void validate() {
    List<String> tables = tables();
    if (as != null && (tables.size() > 1 || TablePattern.parse(tables.get(0)).exact().isEmpty())) {
      throw CalveException.usage("--as names one snapshot, so it takes one table and no glob.");
    }
    layout();
  }

  private @Nullable Evolution layout() {
    return partitionBy == null ? null : Evolution.ofLayout(partitionBy).checked();
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options)
        .withLifecycle(new LifecycleOptions(as, false, false))
        .withEvolution(layout());
  }
}
