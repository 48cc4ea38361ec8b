package dev.calve.engine.watch;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Entry;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.Migration;
import dev.calve.engine.cutover.Replay;
import dev.calve.engine.listing.Drift;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Capture;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.Standing;
import dev.calve.engine.rollback.Rollback;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** A conversion whose entry has turned back into Hive, been dropped, or lost its metadata. */
public record LostEntry(Work work, MigrationRecord record, Build cutover) {

  /** For a table whose entry is not the converted one, though its record says that it should be. */
  public static Optional<LostEntry> of(Work work, MigrationRecord record) {
    Standing standing = record.journal().standing();
    return Optional.ofNullable(standing.cutover())
        .filter(id -> !standing.rollingBack())
        .map(id -> new LostEntry(work, record, record.attempts().build(id)));
  }

  public static boolean metadataLost(Storage storage, HiveTable table) {
    return storage.stat(table.properties().getOrDefault("metadata_location", "")).isEmpty();
  }

  public static Finding metadataFinding() {
    return Finding.blocker(
        Code.METADATA_LOST,
        "The table's Iceberg metadata has been deleted, as a Hive overwrite that was already running does.",
        "Run calve sync to build it again from the Hive files. What was written through Iceberg cannot be recovered.");
  }

  public static Finding droppedFinding() {
    return Finding.blocker(
        Code.ENTRY_DROPPED,
        "The converted table's entry was dropped from the catalog. Its files are still there.",
        "Run calve sync to bring it back as Iceberg, or calve rollback to bring it back as Hive.");
  }

  public Finding revertedFinding(Entry entry) {
    return sameTable(entry)
        ? Finding.blocker(
            Code.REVERTED_TO_HIVE,
            "A stale client has turned the converted entry back into Hive, which hides what was written through Iceberg.",
            "Run calve sync to make it Iceberg again, or calve rollback to stay with Hive and keep those writes.")
        : Finding.blocker(
            Code.REVERTED_TO_HIVE,
            "The converted table was dropped, and a Hive table created in its place. The Iceberg table's files remain in %s."
                .formatted(record.home().iceberg()),
            "Move the job that recreates it to Iceberg. Accept REVERTED_TO_HIVE to convert the new table, or drop it and run calve sync to get the old one back.");
  }

  /** Whether a Hive entry is the very definition that was converted. */
  public boolean sameTable(Entry entry) {
    Source then = cutover.capture().source();
    Source now = Source.of(entry.table());
    return cutover.capture().entry().version().equals(entry.version())
        || (Locations.canonical(then.location()).equals(Locations.canonical(now.location()))
            && then.columns().equals(now.columns())
            && then.partitionColumns().equals(now.partitionColumns())
            && filesRemain());
  }

  private boolean filesRemain() {
    Capture capture = cutover.capture();
    return !Drift.of(
            work.storage(),
            capture.source(),
            Partitions.of(work.storage(), capture),
            cutover.mirror())
        .lostAny();
  }

  /**
   * The metadata of the last commit through Iceberg, if there was one. A failed commit removes its
   * file.
   */
  public Optional<TableMetadata> lastCommit() {
    return work.storage().children(record.home().iceberg() + "/metadata").stream()
        .filter(file -> file.name().matches("\\d+-.*\\.metadata\\.json"))
        .sorted(
            Comparator.comparingLong(StoredFile::modifiedMillis)
                .thenComparing(StoredFile::name)
                .reversed())
        .map(file -> TableMetadataParser.read(work.storage().io(), file.location()))
        .filter(metadata -> cutover.id().equals(metadata.properties().get(Marks.CUTOVER)))
        .findFirst();
  }

  /**
   * Makes the name the Iceberg table again, as of its last commit. Without metadata, it is one that
   * awaits its rebuilding.
   */
  public void reinstate() {
    Capture capture = cutover.capture();
    Entry original = capture.entry();
    boolean dropped = work.catalog().find(work.table()).isEmpty();
    if (dropped) {
      requireNotRenamed();
    }
    Optional<TableMetadata> metadata =
        lastCommit()
            .or(
                () ->
                    work.storage()
                        .stat(cutover.mirror().metadata())
                        .map(present -> Replay.mirror(work.storage(), cutover)));
    if (dropped) {
      work.catalog()
          .restore(
              original,
              metadata.isPresent() ? original.table() : unreadable(original.table()),
              null);
      if (metadata.isEmpty()) {
        return;
      }
    }
    Entry entry = work.entry();
    if (!dropped && !sameTable(entry)) {
      throw new Blocked(List.of(revertedFinding(entry)), null);
    }
    if (metadata.isEmpty()) {
      Rollback.finish(record);
      return;
    }
    Migration.swap(work, record, entry, cutover, metadata.get());
    record
        .journal()
        .add(Phase.CONVERTED, "Made the entry Iceberg again.", UnaryOperator.identity());
  }

  /**
   * An entry that fails every query, where one without its partitions would answer with no rows.
   */
  private HiveTable unreadable(HiveTable hive) {
    Map<String, String> properties =
        new TreeMap<>(
            Parameters.fenced(
                hive.properties(),
                Map.of(Marks.RECORD, record.home().records(), Marks.CUTOVER, cutover.id())));
    Pointer.move(properties, cutover.mirror().metadata());
    return new HiveTable(
        hive.name(),
        Parameters.EXTERNAL_TABLE,
        false,
        hive.owner(),
        hive.location(),
        hive.layout(),
        hive.partitionKeys(),
        properties);
  }

  /** Two entries for one Iceberg table would each miss the other's commits. */
  private void requireNotRenamed() {
    Catalog catalog = work.catalog();
    Optional<HiveTable> renamed =
        catalog.databases().stream()
            .flatMap(database -> catalog.tables(database).stream())
            .flatMap(name -> catalog.find(name).stream())
            .map(Entry::table)
            .filter(
                other ->
                    Marks.converted(other)
                        && record.home().records().equals(other.properties().get(Marks.RECORD)))
            .findFirst();
    if (renamed.isPresent()) {
      throw Blocked.by(
          Code.RENAMED,
          "The converted table is now called %s.".formatted(renamed.get().name()),
          "Use that name, or rename it back.");
    }
  }
}
