package dev.calve.engine.observe;

import dev.calve.catalog.api.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.lifecycle.TableState;
import dev.calve.core.table.TableName;
import dev.calve.engine.record.MigrationRecord;
import java.util.Optional;

/**
 * A table as one reading of the catalog and its record found it. Its state says which parts there
 * are.
 */
public record Observed(
    TableName name,
    TableState state,
    Optional<Entry> foundEntry,
    Optional<MigrationRecord> foundRecord,
    Optional<SnapshotTable> snapshot,
    Optional<ConvertedTable> foundConversion) {

  public Entry entry() {
    return foundEntry.orElseThrow(() -> noSuchTable(name));
  }

  public MigrationRecord record() {
    return foundRecord.orElseThrow();
  }

  public ConvertedTable converted() {
    return foundConversion.orElseThrow();
  }

  public static CalveException noSuchTable(TableName table) {
    return CalveException.notFound("There is no table %s in the catalog.".formatted(table));
  }
}
