package dev.calve.extension.partitions;

import dev.calve.extension.table.Build;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.DataFiles;
import dev.calve.extension.table.Selection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The partitions that Hive's catalog would list at one commit, and the changes to their ledger. */
public final class HivePartitions {
  private final ConvertedTable table;
  private final TableMetadata base;
  private final Build build;
  private final HiveFolders folders;
  private final Ledger ledger;
  private final Map<List<String>, Ledger.Entry> entries = new LinkedHashMap<>();

  /** Those whose folders the record knows, dropped ones included. */
  private final Map<List<String>, HivePartition> known = new LinkedHashMap<>();

  /** Those among them that a sync took in before any statement added them. */
  private final Set<List<String>> unregistered = new HashSet<>();

  private boolean changed;

  public HivePartitions(ConvertedTable table, TableMetadata base) {
    this.table = table;
    this.base = base;
    this.build = table.build(base);
    this.folders = new HiveFolders(table);
    this.ledger = Ledger.of(table.iceberg().io(), base);
    build
        .partitions(table.iceberg().io())
        .filter(
            partition -> !partition.location().isEmpty() && !inIcebergsFolder(partition.location()))
        .forEach(
            partition -> {
              if (known.putIfAbsent(
                          partition.values(),
                          folders.usual(partition.values()).at(partition.location()))
                      == null
                  && partition.properties().containsKey("calve.unregistered")) {
                unregistered.add(partition.values());
              }
            });
    ledger.partitions().forEach(entry -> put(entry.asOf(build.id())));
  }

  /** An insert that was running at the cut-over lands its files there, for a sync to take in. */
  boolean inIcebergsFolder(String location) {
    return (new Path(location).toUri().getPath() + "/")
        .startsWith(new Path(base.location()).toUri().getPath() + "/");
  }

  private void put(Ledger.Entry entry) {
    entries.put(entry.values(), entry);
    known.put(entry.values(), folders.usual(entry.values()).at(entry.folder()));
    unregistered.remove(entry.values());
  }

  /**
   * The selected partitions that exist: those that were added and not dropped, and those with rows.
   */
  public List<HivePartition> existing(Selection selection) {
    DataFiles files = new DataFiles(table);
    Set<List<@Nullable Object>> withRows = files.partitionsIn(files.plan(base, selection));
    withRows.removeIf(values -> !selection.contains(values));
    List<HivePartition> found =
        known(selection).stream()
            .filter(partition -> withRows.contains(partition.values()) || !dropped(partition))
            .collect(Collectors.toCollection(ArrayList::new));
    found.forEach(partition -> withRows.remove(partition.values()));
    withRows.forEach(values -> found.add(folders.usual(table.keys().texts(values))));
    return found;
  }

  /** The selected partitions whose folders the record knows. */
  public List<HivePartition> known(Selection selection) {
    return known.values().stream()
        .filter(partition -> selection.contains(partition.values()))
        .toList();
  }

  /** A partition in the folder that it was last given. */
  public HivePartition named(List<String> texts) {
    return known.getOrDefault(texts, folders.usual(texts));
  }

  public boolean unregistered(HivePartition partition) {
    return unregistered.contains(partition.texts());
  }

  public boolean dropped(HivePartition partition) {
    return entry(partition).filter(Ledger.Entry::dropped).isPresent();
  }

  boolean isKnown(HivePartition partition) {
    return known.containsKey(partition.texts());
  }

  Optional<Ledger.Entry> entry(HivePartition partition) {
    return Optional.ofNullable(entries.get(partition.texts()));
  }

  /** The identities of a partition's files that Hive would have deleted. */
  Set<String> deletedFiles(HivePartition partition) {
    return entry(partition).stream()
        .flatMap(entry -> entry.files().stream())
        .filter(file -> file.state() == Ledger.State.DELETED)
        .map(Ledger.File::identity)
        .collect(Collectors.toSet());
  }

  Build build() {
    return build;
  }

  /** Notes all that a partition's folder holds now. */
  void note(HivePartition partition, List<Ledger.File> files) {
    note(new Ledger.Entry(partition.texts(), partition.folder(), false, build.id(), null, files));
  }

  void noteDropped(HivePartition partition, @Nullable Long snapshot, List<Ledger.File> files) {
    note(
        new Ledger.Entry(partition.texts(), partition.folder(), true, build.id(), snapshot, files));
  }

  private void note(Ledger.Entry entry) {
    changed |= !entry.equals(entries.get(entry.values()));
    put(entry);
  }

  /** The next ledger, if anything was noted. */
  Optional<Ledger> next(int kept) {
    List<String> earlier =
        Stream.concat(
                Stream.ofNullable(base.properties().get(Ledger.PROPERTY)),
                ledger.earlier().stream())
            .limit(kept)
            .toList();
    return changed
        ? Optional.of(new Ledger(List.copyOf(entries.values()), earlier))
        : Optional.empty();
  }

  /** The ledgers that the next one no longer keeps. */
  Stream<String> outdated(int kept) {
    return ledger.earlier().stream().skip(kept - 1L);
  }
}
