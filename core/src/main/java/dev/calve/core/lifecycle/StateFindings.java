package dev.calve.core.lifecycle;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;

/** The findings that follow from a table's state alone. */
public final class StateFindings {
  static final Finding NOT_CONVERTED =
      Finding.blocker(
          Code.NOT_CONVERTED,
          "calve has not converted this table.",
          "Check the name. If it was converted with --root, give the same root.");
  static final Finding NO_SNAPSHOT =
      Finding.blocker(
          Code.NO_SNAPSHOT,
          "The table has no snapshot.",
          "Make one with calve snapshot, or convert it at once with calve migrate.");
  static final Finding STILL_HIVE =
      Finding.blocker(
          Code.NOT_ICEBERG,
          "Only an Iceberg table can be evolved or optimized.",
          "Convert it first, with calve migrate.");
  static final Finding CUTOVER_UNFINISHED =
      Finding.blocker(
          Code.NOT_ICEBERG, "The table's cut-over has not finished.", "Run calve migrate again.");
  static final Finding FINALIZED =
      Finding.blocker(
          Code.CANNOT_ROLL_BACK,
          "The table is finalized, so Iceberg may have deleted Hive's files.",
          "Copy its rows into a new Hive table instead.");
  static final Finding NOT_FINALIZED =
      Finding.blocker(
          Code.NOT_FINALIZED,
          "The table is not finalized, so Hive or a rollback may still need its files.",
          "Once you need no way back, run calve finalize.");
  static final Finding ROLLBACK_UNFINISHED =
      Finding.blocker(
          Code.ROLLBACK_UNFINISHED,
          "A rollback has not finished. The table reads as before, but its older snapshots may lack files.",
          "If none is running, run calve rollback to finish it, or calve sync to undo it.");
  static final Finding METADATA_LOST =
      Finding.blocker(
          Code.METADATA_LOST,
          "The table's Iceberg metadata has been deleted, as a Hive overwrite that was already running does.",
          "Run calve sync to build it again from the Hive files. What was written through Iceberg cannot be recovered.");
  static final Finding DROPPED =
      Finding.blocker(
          Code.ENTRY_DROPPED,
          "The converted table's entry was dropped from the catalog. Its files are still there.",
          "Run calve sync to bring it back as Iceberg, or calve rollback to bring it back as Hive.");
  static final Finding MOVE_UNFINISHED =
      Finding.blocker(
          Code.MOVE_UNFINISHED,
          "The table is between its two catalogs, and may answer in neither.",
          "If no calve is moving it, run the same command again, or calve sync.");
  public static final Finding TARGET_LOST =
      Finding.blocker(
          Code.TARGET_LOST,
          "The REST catalog to which the table moved no longer has it under this name.",
          "If it was renamed there, rename it back. If it was dropped, run calve sync --accept TARGET_LOST to get it back as of its last commit.");
  public static final Finding REVERTED =
      Finding.blocker(
          Code.REVERTED_TO_HIVE,
          "A stale client has turned the converted entry back into Hive, which hides what was written through Iceberg.",
          "Run calve sync to make it Iceberg again, or calve rollback to stay with Hive and keep those writes.");

  private StateFindings() {}

  public static Finding recreated(String icebergLocation) {
    return Finding.blocker(
        Code.REVERTED_TO_HIVE,
        "The converted table was dropped or renamed, and a Hive table created in its place. The Iceberg table's files remain in %s."
            .formatted(icebergLocation),
        "Move the job that recreates it to Iceberg. Accept REVERTED_TO_HIVE to convert the new table, or drop it and run calve sync to get the old one back.");
  }

  static Finding isSnapshot(String source) {
    return Finding.blocker(
        Code.NOT_ICEBERG,
        "This is a snapshot, which must keep following the Hive table " + source + ".",
        "Ask again after the cut-over.");
  }
}
