package dev.calve.engine.steps.rollback;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.storage.InMemoryOperations;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.WapUtil;

/** What a converted table's snapshots say about its Iceberg writers. */
record IcebergWrites(ConvertedTable table) {
  private static final int MOST_LISTED = 50;

  /** The keys under which Spark, Trino and Flink name themselves in a snapshot's summary. */
  private static final List<String> WRITER_KEYS =
      List.of(
          "engine-name",
          "app-name",
          "app-id",
          "spark.app.id",
          "trino_user",
          "trino_query_id",
          "flink.job-id");

  /** The commits that a rollback would not keep. Throws if they block it. */
  List<Finding> leftBehind(Request request) {
    Map<String, List<Snapshot>> unmerged = unmerged();
    List<Snapshot> commits =
        new ArrayList<>(request.lifecycle().toCutover() ? table.writes() : List.of());
    unmerged.values().forEach(commits::addAll);
    if (commits.isEmpty()) {
      return List.of();
    }
    String register =
        "register %s under another name".formatted(table.metadata().metadataFileLocation());
    if (request.lifecycle().toCutover()) {
      return List.of(
          Finding.warning(
              Code.WRITES_DISCARDED,
              "The Hive table lacks %s made through Iceberg: %s."
                  .formatted(
                      Units.count(commits.stream().distinct().count(), "commit"), listed(commits)),
              "To read them, " + register + "."));
    }
    return BlockedException.unlessAccepted(
        List.of(
            Finding.blocker(
                Code.UNMERGED_BRANCH,
                "A Hive table holds only the main branch, which lacks the commits of %s: %s."
                    .formatted(String.join(", ", unmerged.keySet()), listed(commits)),
                "Merge them with fast_forward or publish_changes, or drop the branch. Accept UNMERGED_BRANCH to leave them behind.")),
        request.options());
  }

  /** The commits that main lacks, by the branch or the write-audit-publish id that holds them. */
  private Map<String, List<Snapshot>> unmerged() {
    TableMetadata metadata = table.metadata();
    Set<String> merged = new HashSet<>();
    for (Snapshot snapshot : table.history(metadata.currentSnapshot())) {
      merged.add(Long.toString(snapshot.snapshotId()));
      merged.add(snapshot.summary().getOrDefault(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP, ""));
    }
    Predicate<Snapshot> lacking =
        snapshot -> !merged.contains(Long.toString(snapshot.snapshotId()));
    Map<String, List<Snapshot>> unmerged = new TreeMap<>();
    metadata
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch()) {
                unmerged.put(
                    "the branch " + name,
                    table.history(metadata.snapshot(ref.snapshotId())).stream()
                        .filter(lacking)
                        .toList());
              }
            });
    for (Snapshot snapshot : metadata.snapshots()) {
      String staged = WapUtil.stagedWapId(snapshot);
      if (staged != null && lacking.test(snapshot)) {
        unmerged.put("the staged write " + staged, List.of(snapshot));
      }
    }
    unmerged.values().removeIf(List::isEmpty);
    return unmerged;
  }

  /**
   * The data files that were appended since an earlier commit. Empty if rows or columns changed in
   * any other way.
   */
  Optional<List<String>> appendedSince(ConvertedTable earlier, Storage storage) {
    List<Snapshot> history = table.history(table.metadata().currentSnapshot());
    int since = history.indexOf(earlier.metadata().currentSnapshot());
    if (since < 0
        || !table.metadata().schema().sameSchema(earlier.metadata().schema())
        || !table.build().id().equals(earlier.build().id())) {
      return Optional.empty();
    }
    Set<String> appended = new TreeSet<>();
    Table frozen =
        new BaseTable(
            new InMemoryOperations(table.metadata(), storage.io()), table.name().toString());
    for (Snapshot snapshot : history.subList(0, since)) {
      if (DataOperations.APPEND.equals(snapshot.operation())) {
        SnapshotChanges.builderFor(frozen)
            .snapshot(snapshot)
            .build()
            .addedDataFiles()
            .forEach(file -> appended.add(file.location()));
      } else if (!DataOperations.REPLACE.equals(snapshot.operation())) {
        return Optional.empty();
      }
    }
    Set<String> compacted = new HashSet<>(appended);
    if (!appended.isEmpty()) {
      table.eachFile(storage, task -> compacted.remove(task.file().location()));
    }
    return compacted.isEmpty() ? Optional.of(List.copyOf(appended)) : Optional.empty();
  }

  /** Names the writer that a rollback could not catch up with. */
  Finding activeWriter() {
    String writer =
        table.writes().stream()
            .filter(snapshot -> !DataOperations.REPLACE.equals(snapshot.operation()))
            .findFirst()
            .map(
                last ->
                    " The last commit through Iceberg was %s%s."
                        .formatted(
                            listed(List.of(last)),
                            WRITER_KEYS.stream()
                                .filter(last.summary()::containsKey)
                                .map(key -> ", " + key + " " + last.summary().get(key))
                                .collect(Collectors.joining())))
            .orElse("");
    return Finding.blocker(
        Code.WRITER_ACTIVE,
        "A writer changes the table faster than the rollback can catch up." + writer,
        "Stop that writer, run calve rollback again, and then restart the writer on the Hive table.");
  }

  private static String listed(List<Snapshot> commits) {
    return commits.stream()
        .distinct()
        .limit(MOST_LISTED)
        .map(
            commit ->
                "%d (%s at %s, %s rows added, %s deleted)"
                    .formatted(
                        commit.snapshotId(),
                        commit.operation(),
                        Instant.ofEpochMilli(commit.timestampMillis()),
                        commit.summary().getOrDefault("added-records", "0"),
                        commit.summary().getOrDefault("deleted-records", "0")))
        .collect(Collectors.joining(", "));
  }
}
