package dev.calve.engine.evolve;

import dev.calve.core.CalveException;
import dev.calve.storage.InMemoryOperations;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.inmemory.InMemoryFileIO;

/** Table metadata in memory, on which Iceberg's own updates are tried and checked. */
final class Draft {
  private final InMemoryOperations operations;

  Draft(TableMetadata start) {
    // Schema, spec and property updates touch no file.
    operations = new InMemoryOperations(start, new InMemoryFileIO());
  }

  /** Runs updates. What Iceberg has against them becomes a refusal that names the change. */
  void apply(String change, Consumer<Table> updates) {
    try {
      updates.accept(new BaseTable(operations, "draft"));
    } catch (IllegalArgumentException | ValidationException | UnsupportedOperationException e) {
      throw new InvalidChangeException(
          "Iceberg cannot %s: %s".formatted(change, CalveException.describe(e)),
          "Leave that change out.");
    }
  }

  Schema schema() {
    return current().schema();
  }

  TableMetadata current() {
    return operations.current();
  }

  void replace(TableMetadata next) {
    operations.commit(current(), next);
  }
}
