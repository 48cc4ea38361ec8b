package dev.calve.engine.record;

import dev.calve.core.table.HiveTable;

/** The properties by which an Iceberg table and its entry point to their record. */
public final class Marks {
  /** The folder of the record. It is on the entry too. */
  public static final String RECORD = "calve.record";

  /** The build with which the table was cut over. It is on the entry too. */
  public static final String CUTOVER = "calve.cutover";

  /**
   * The last build that the table has taken in. It changes in the commit that takes in the next.
   */
  public static final String BUILD = "calve.build";

  /**
   * When the guards were last restored. Setting it makes a commit of what may be no other change.
   */
  public static final String REFENCED = "calve.refenced";

  public static final String FINALIZED = "calve.finalized";

  /** On a snapshot's entry alone: the Hive table that it follows. */
  public static final String SNAPSHOT_OF = "calve.snapshot-of";

  private Marks() {}

  /** Whether calve turned this very entry into Iceberg. */
  public static boolean converted(HiveTable table) {
    return table.iceberg()
        && table.properties().containsKey(RECORD)
        && table.properties().containsKey(CUTOVER);
  }
}
