package dev.calve.engine.model;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.Lake;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/**
 * Named sequences. Every step of a {@link Run} is held to the model's promises, so a case states
 * only what it expects beyond them. The table starts with rows 1 and 2 on Monday, and 3 and 4 on
 * Tuesday; each later insert adds the next two.
 */
abstract class Cases {
  Run run = new Run(Setup.USUAL);

  static List<Setup> partitioned() {
    return Setup.all().stream().filter(Setup::partitioned).toList();
  }

  static List<Setup> all() {
    return Setup.all();
  }

  @AfterEach
  void finish() {
    run.close();
  }

  TableStatus then(Step... steps) {
    return run.then(steps);
  }

  Lake lake() {
    return run.world.lake;
  }

  HiveTable entry() {
    return lake().entries.table(run.world.name);
  }

  List<Integer> ids() {
    return lake().rows(run.world.name).stream().map(Row::id).sorted().toList();
  }

  /** A request outside the model, for a case that does what the model does not. */
  TableStatus request(TableName table, Command command) {
    return lake().engine().run(command.request(table, false, false), ProgressListener.NONE);
  }

  static List<Code> blockers(TableStatus status) {
    return status.findings().stream().filter(Finding::blocks).map(Finding::code).toList();
  }

  static List<Code> codes(TableStatus status) {
    return status.findings().stream().map(Finding::code).toList();
  }
}
