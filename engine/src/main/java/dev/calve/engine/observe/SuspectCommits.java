package dev.calve.engine.observe;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.StagedMetadata;
import dev.calve.engine.record.CalveProperties;
import dev.calve.storage.Storage;
import dev.calve.storage.source.Documents;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;

/** The commits that look like a Hive job's overwrite gone wrong, until someone accepts them. */
public record SuspectCommits(Storage storage, ConvertedTable table) {

  private record Suspect(Snapshot snapshot, Finding finding) {}

  /** Of the latest one only. */
  Optional<Finding> removal() {
    return outstanding(removals()).map(Suspect::finding).findFirst();
  }

  /** Of the latest one only. It reads the table's manifests if a commit can have done this. */
  public Optional<Finding> doubling() {
    return outstanding(doublings()).map(Suspect::finding).findFirst();
  }

  /** Records that the commits with these codes were meant, and says so of each. */
  public List<String> accept(Set<Code> codes) {
    List<Suspect> accepted =
        outstanding(
                Stream.concat(
                    codes.contains(Code.MOST_DATA_REMOVED) ? removals() : Stream.empty(),
                    codes.contains(Code.PARTITION_DOUBLED) ? doublings() : Stream.empty()))
            .toList();
    accepted.forEach(suspect -> Documents.write(storage, file(suspect), suspect.finding()));
    return accepted.stream()
        .map(
            suspect ->
                "accepted %s for snapshot %d"
                    .formatted(suspect.finding().code(), suspect.snapshot().snapshotId()))
        .toList();
  }

  private Stream<Suspect> outstanding(Stream<Suspect> suspects) {
    return suspects.filter(suspect -> storage.stat(file(suspect)).isEmpty());
  }

  private String file(Suspect suspect) {
    return "%s/accepted/%s-%s.json"
        .formatted(
            table.record().location().records(),
            suspect.finding().code(),
            suspect.snapshot().snapshotId());
  }

  /** The Spark extension marks its commits, which do what Hive would. */
  private Stream<Snapshot> theirs() {
    return table.history(table.metadata().currentSnapshot()).stream()
        .filter(
            snapshot ->
                !ConvertedTable.isImport(snapshot)
                    && !snapshot.summary().containsKey(CalveProperties.STATEMENT)
                    && !DataOperations.REPLACE.equals(snapshot.operation()));
  }

  /**
   * In Spark's default mode, the INSERT OVERWRITE that replaced one Hive partition replaces a whole
   * Iceberg table.
   */
  private Stream<Suspect> removals() {
    long partitions = table.build().plan().partitions();
    return partitions < 2
        ? Stream.empty()
        : theirs().flatMap(snapshot -> removal(snapshot, partitions).stream());
  }

  private static Optional<Suspect> removal(Snapshot snapshot, long partitions) {
    Map<String, String> summary = snapshot.summary();
    long deleted = PropertyUtil.propertyAsLong(summary, SnapshotSummary.DELETED_FILES_PROP, 0);
    long added = PropertyUtil.propertyAsLong(summary, SnapshotSummary.ADDED_FILES_PROP, 0);
    long spared =
        PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, 0) - added;
    long touched =
        PropertyUtil.propertyAsLong(summary, SnapshotSummary.CHANGED_PARTITION_COUNT_PROP, 0);
    if (deleted <= spared || added >= deleted || touched * 2 <= partitions) {
      return Optional.empty();
    }
    return Optional.of(
        new Suspect(
            snapshot,
            Finding.warning(
                Code.MOST_DATA_REMOVED,
                "Snapshot %d removed most of the table: %s from %s, for %d new."
                    .formatted(
                        snapshot.snapshotId(),
                        Units.count(deleted, "file"),
                        Units.count(touched, "partition"),
                        added),
                "If an INSERT OVERWRITE in static mode did this by mistake, return to snapshot %d with rollback_to_snapshot. The tag %s marks the cut-over. If it was meant, run calve sync --accept MOST_DATA_REMOVED."
                    .formatted(snapshot.parentId(), StagedMetadata.TAG))));
  }

  /** A dynamic overwrite replaces only the files of the spec that it writes. */
  private Stream<Suspect> doublings() {
    HiveKeys keys = HiveKeys.of(table.metadata(), table.build().capture().source());
    List<Snapshot> overwrites =
        theirs()
            .filter(
                snapshot ->
                    Boolean.parseBoolean(
                        snapshot.summary().get(SnapshotSummary.REPLACE_PARTITIONS_PROP)))
            .toList();
    if (table.metadata().specs().size() == 1 || keys.declared().isEmpty() || overwrites.isEmpty()) {
      return Stream.empty();
    }
    Map<Long, Set<Files>> bySequence = new HashMap<>();
    Map<Integer, Map<KeyBounds, Oldest>> bySpec = new HashMap<>();
    overwrites.forEach(snapshot -> bySequence.put(snapshot.sequenceNumber(), new HashSet<>()));
    keys.eachFile(
        storage,
        (task, bounds) -> {
          DataFile file = task.file();
          Optional.ofNullable(bySequence.get(file.fileSequenceNumber()))
              .ifPresent(written -> written.add(new Files(file.specId(), bounds)));
          bySpec
              .computeIfAbsent(file.specId(), spec -> new HashMap<>())
              .merge(
                  bounds,
                  new Oldest(
                      file.dataSequenceNumber(), task.spec().partitionToPath(file.partition())),
                  (one, other) -> one.sequence() <= other.sequence() ? one : other);
        });
    return overwrites.stream()
        .flatMap(
            snapshot ->
                bySequence.getOrDefault(snapshot.sequenceNumber(), Set.of()).stream()
                    .flatMap(written -> spared(written, bySpec))
                    .filter(old -> old.sequence() < snapshot.sequenceNumber())
                    .map(Oldest::partition)
                    .sorted()
                    .limit(1)
                    .map(partition -> doubling(snapshot, partition)));
  }

  /** The live files of one spec whose keys have the same bounds. */
  private record Files(int spec, KeyBounds bounds) {}

  /** The first of such files to have been committed. */
  private record Oldest(long sequence, String partition) {}

  private static Stream<Oldest> spared(Files written, Map<Integer, Map<KeyBounds, Oldest>> bySpec) {
    return bySpec.entrySet().stream()
        .filter(spec -> spec.getKey() != written.spec())
        .flatMap(spec -> spec.getValue().entrySet().stream())
        .filter(old -> old.getKey().overlaps(written.bounds()))
        .map(Map.Entry::getValue);
  }

  private static Suspect doubling(Snapshot snapshot, String partition) {
    return new Suspect(
        snapshot,
        Finding.warning(
            Code.PARTITION_DOUBLED,
            "Snapshot %d overwrote partitions of a new spec, and left the older files of %s, which Hive would have replaced. Rows may be there twice."
                .formatted(snapshot.snapshotId(), partition),
            "Delete that partition's rows and write them again, and give the job calve's Spark extension. If all rows belong there, run calve sync --accept PARTITION_DOUBLED."));
  }
}
