package dev.calve.engine.record;

import dev.calve.catalog.commit.Pointer;
import dev.calve.core.request.Options;
import dev.calve.core.status.Kind;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.util.Map;

/** The properties by which an Iceberg table and its entry point to their record. */
public final class CalveProperties {
  /** The folder of the record. It is on the entry too. */
  public static final String RECORD = "calve.record";

  /** The build with which the table was cut over. It is on the entry too. */
  public static final String CUTOVER = "calve.cutover";

  /**
   * The last build that the table has taken in. It changes in the commit that takes in the next.
   */
  public static final String BUILD = "calve.build";

  /** When calve last committed only to fence the entry again, or to call off a rollback. */
  public static final String REFENCED = "calve.refenced";

  /** The file in which the Spark extension notes what it has done to Hive's partitions. */
  public static final String LEDGER = "calve.ledger";

  /** In a snapshot's summary: the Hive statement whose effect the Spark extension reproduced. */
  public static final String STATEMENT = "calve.statement";

  public static final String FINALIZED = "calve.finalized";

  /** On a snapshot's entry alone: the Hive table that it follows. */
  public static final String SNAPSHOT_OF = Kind.SNAPSHOT_OF;

  private CalveProperties() {}

  /** Whether calve turned this very entry into Iceberg. */
  public static boolean converted(HiveTable table) {
    return table.iceberg()
        && table.properties().containsKey(RECORD)
        && table.properties().containsKey(CUTOVER);
  }

  public static boolean isSnapshotOf(HiveTable table, TableName source) {
    if (Pointer.target(table).isPresent()) {
      // A REST catalog keeps nothing but the table's own properties.
      return !converted(table)
          && RecordLocation.of(table, Options.DEFAULTS)
              .filter(record -> record.isFor(source))
              .isPresent();
    }
    return table.iceberg() && source.toString().equals(table.properties().get(SNAPSHOT_OF));
  }

  public static Map<String, String> ofConversion(RecordLocation location, Build cutover) {
    return Map.of(RECORD, location.records(), CUTOVER, cutover.id());
  }

  public static String metadataLocation(HiveTable iceberg) {
    return iceberg.properties().getOrDefault(Pointer.CURRENT, "");
  }
}
