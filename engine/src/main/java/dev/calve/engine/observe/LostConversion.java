package dev.calve.engine.observe;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.Capture;
import dev.calve.engine.record.JournalState;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RollbackClaim;
import dev.calve.engine.source.Drift;
import dev.calve.engine.source.Partitions;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** What can be told about a conversion whose catalog entry is Hive again, or gone. */
public record LostConversion(Storage storage, MigrationRecord record, Build cutover) {

  /**
   * The conversion that the journal holds to be in force, or a later one that it never learned of
   * and that has had commits.
   */
  public static Optional<LostConversion> of(Storage storage, MigrationRecord record) {
    return unjournaled(storage, record)
        .or(record::cutover)
        .map(cutover -> new LostConversion(storage, record, cutover));
  }

  private static Optional<Build> unjournaled(Storage storage, MigrationRecord record) {
    JournalState state = record.journal().state();
    if (state.resume() == null && state.snapshot() == null) {
      return Optional.empty();
    }
    return commits(storage, record)
        .findFirst()
        .map(last -> last.properties().get(CalveProperties.CUTOVER))
        .flatMap(record.attempts()::find)
        .filter(build -> record.attempts().era(build) == state.era());
  }

  /** Whether a Hive entry is the very table that was converted. */
  boolean sameTable(Entry entry) {
    Capture capture = cutover.capture();
    return capture.entry().version().equals(entry.version())
        || (readsAlike(capture.entry().table(), entry.table())
            && (record.journal().state().rollback() != null || filesRemain()));
  }

  /** Whether a Hive entry reads fewer files than were converted. A drop takes its partitions. */
  boolean lacksFiles(SourceCatalog catalog, Entry entry) {
    Source source = Source.of(entry.table());
    return Drift.of(storage, source, Partitions.of(catalog, storage, source), cutover)
        .missing()
        .any();
  }

  /** Whether the files of the last build are there, which a rollback under way may have moved. */
  private boolean filesRemain() {
    Build build =
        lastCommit()
            .map(last -> record.attempts().named(CalveProperties.BUILD, last.properties()))
            .orElse(cutover);
    return !Drift.of(
            storage, build.capture().source(), Partitions.of(storage, build.capture()), build)
        .lostAny();
  }

  /**
   * Whether a rollback made this entry. One that failed, and a stale client's revert after it,
   * would lose Iceberg's writes.
   */
  boolean rolledBackTo(HiveTable table) {
    JournalState state = record.journal().state();
    RollbackClaim claim = state.rollback();
    if (claim == null) {
      return state.rollingBack() && rolledBackByFormat1();
    }
    return claim.readyAs() != null
        && follows(record.rollbacks().read(claim.id()).definition(), table)
        && lastCommit()
            .map(TableMetadata::metadataFileLocation)
            .filter(last -> !reached(claim.metadata(), last))
            .isEmpty();
  }

  /** Whether a metadata file is another, or follows it, as that of a reinstated entry does. */
  private boolean reached(String metadata, String other) {
    return Locations.same(metadata, other)
        || TableMetadataParser.read(storage.io(), metadata).previousFiles().stream()
            .anyMatch(earlier -> Locations.same(earlier.file(), other));
  }

  /** Whether an entry is a rollback's definition, to which Hive may since have added columns. */
  private boolean follows(HiveTable restored, HiveTable table) {
    Source then = Source.of(restored);
    Source now = Source.of(table);
    return readsAlike(restored, table)
        || (!readsAlike(cutover.capture().entry().table(), table)
            && Locations.same(then.location(), now.location())
            && Collections.indexOfSubList(now.columns(), then.columns()) == 0);
  }

  /** Format 1 noted only when a rollback began. One that followed the last commit is believed. */
  private boolean rolledBackByFormat1() {
    long began =
        record.journal().recent().stream()
            .filter(entry -> entry.message().startsWith("Began to r"))
            .mapToLong(entry -> entry.at().toEpochMilli())
            .max()
            .orElse(0);
    return lastCommit().filter(commit -> commit.lastUpdatedMillis() > began).isEmpty();
  }

  /**
   * The metadata of the last commit through Iceberg, if there was one. A failed commit removes its
   * file.
   */
  public Optional<TableMetadata> lastCommit() {
    return commits(storage, record)
        .filter(metadata -> cutover.id().equals(metadata.properties().get(CalveProperties.CUTOVER)))
        .findFirst();
  }

  /** The metadata of each commit through Iceberg, newest first. */
  private static Stream<TableMetadata> commits(Storage storage, MigrationRecord record) {
    return storage.children(record.location().iceberg() + "/metadata").stream()
        .filter(file -> file.name().matches("\\d+-.*\\.metadata\\.json"))
        .sorted(
            Comparator.comparingLong(StoredFile::modifiedMillis)
                .thenComparing(StoredFile::name)
                .reversed())
        .map(file -> TableMetadataParser.read(storage.io(), file.location()));
  }

  private static boolean readsAlike(HiveTable one, HiveTable other) {
    Source then = Source.of(one);
    Source now = Source.of(other);
    return Locations.same(then.location(), now.location())
        && then.columns().equals(now.columns())
        && then.partitionColumns().equals(now.partitionColumns());
  }
}
