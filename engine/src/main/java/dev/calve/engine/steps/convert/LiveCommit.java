package dev.calve.engine.steps.convert;

import dev.calve.storage.InMemoryOperations;
import java.util.function.BiConsumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;

/** Commits several changes as one, to a table that Iceberg's writers may be changing too. */
public final class LiveCommit {
  private static final int TRIES = 20;

  private LiveCommit() {}

  /** {@code changes} gets the latest metadata and a draft of it, again if a writer is first. */
  public static void of(TableOperations live, FileIO io, BiConsumer<TableMetadata, Table> changes) {
    for (int tries = 1; ; tries++) {
      TableMetadata current = live.refresh();
      TableOperations draft = new InMemoryOperations(current, io);
      changes.accept(current, new BaseTable(draft, "draft"));
      try {
        live.commit(current, draft.current());
        return;
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
      }
    }
  }
}
