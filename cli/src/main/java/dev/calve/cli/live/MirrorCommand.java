package dev.calve.cli.live;

import dev.calve.cli.command.ActionCommand;
import dev.calve.cli.terminal.StatusText;
import dev.calve.core.CalveException;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "mirror", description = "Keep a plain Hive table equal to a converted one.")
public final class MirrorCommand extends ActionCommand {
  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "The mirror's name. Default: <name>_hive, or the name that it has.")
  private @Nullable String as;

  public MirrorCommand() {
    super(Action.MIRROR);
  }

  @Override
  protected void validate() {
    List<String> tables = tables();
    if (as != null && (tables.size() > 1 || TablePattern.parse(tables.get(0)).exact().isEmpty())) {
      throw CalveException.usage("--as names one mirror, so it takes one table and no glob.");
    }
  }

  @Override
  protected Request request(TableName table, Options options) {
    return super.request(table, options).withLifecycle(new LifecycleOptions(as, false, false));
  }

  @Override
  protected List<String> describe(TableStatus result) {
    return StatusText.outcome(result);
  }
}
