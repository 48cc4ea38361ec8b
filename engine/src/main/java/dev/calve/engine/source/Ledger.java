package dev.calve.engine.source;

import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.record.CalveProperties;
import dev.calve.storage.Storage;
import dev.calve.storage.source.Documents;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * What the Spark extension has done to Hive's partitions: the files whose rows it has copied, and
 * those that Hive would have deleted. They are neither late nor missing. A sync adds them to the
 * inventory, so that a rollback moves them aside, but not to the table.
 */
public final class Ledger {
  public static final Ledger EMPTY = new Ledger(List.of(), "", "");

  /** A file in one partition, as a listing saw it. */
  public record Noted(List<String> partition, String location, long size, long modifiedMillis) {
    public static Noted of(SourceFile file) {
      return new Noted(
          file.partition(),
          Locations.canonical(file.location()),
          file.size(),
          file.modifiedMillis());
    }
  }

  /** The stored format, which the extension writes. */
  private record Stored(List<Entry> partitions) {}

  private record Entry(
      List<String> values, String folder, boolean dropped, String build, List<File> files) {}

  private record File(String location, long size, long modifiedMillis, String state) {}

  private final Map<List<String>, Entry> entries = new LinkedHashMap<>();

  /** Each file, and whether its rows are meant to be in the table. */
  private final Map<Noted, Boolean> files = new HashMap<>();

  private final String build;
  private final String icebergsFolder;

  private Ledger(List<Entry> stored, String build, String icebergsFolder) {
    this.build = build;
    this.icebergsFolder = icebergsFolder;
    for (Entry entry : stored) {
      entries.put(entry.values(), entry);
      for (File file : entry.files()) {
        files.put(
            new Noted(
                entry.values(),
                Locations.canonical(file.location()),
                file.size(),
                file.modifiedMillis()),
            file.state().equals("LIVE"));
      }
    }
  }

  public static Ledger of(Storage storage, TableMetadata table) {
    String location = table.properties().get(CalveProperties.LEDGER);
    return location == null
        ? EMPTY
        : new Ledger(
            Documents.read(storage, location, Stored.class).partitions(),
            table.property(CalveProperties.BUILD, ""),
            table.location());
  }

  public static boolean same(TableMetadata one, TableMetadata other) {
    return Objects.equals(
        one.properties().get(CalveProperties.LEDGER),
        other.properties().get(CalveProperties.LEDGER));
  }

  /** Whether the extension has dealt with a file's rows. */
  public boolean has(SourceFile file) {
    return files.containsKey(Noted.of(file));
  }

  /**
   * Whether nothing is amiss if a file of the inventory is gone, and another has taken its place.
   */
  public boolean released(SourceFile file) {
    return entry(file.partition(), file.location())
        .filter(entry -> has(file) ? entry.dropped() : entry.build().equals(build))
        .isPresent();
  }

  /** The partitions that statements have dropped, or else those that they have left in place. */
  public Stream<List<String>> partitions(boolean dropped) {
    return entries.values().stream().filter(entry -> entry.dropped() == dropped).map(Entry::values);
  }

  /** Whether the table would lose rows with a file. */
  boolean needs(Noted file) {
    return files.getOrDefault(file, true);
  }

  /** The files that were noted since the table's last build, in partitions that still exist. */
  public Set<Noted> sinceLastBuild() {
    Set<Noted> recent = new HashSet<>(files.keySet());
    recent.removeIf(
        file ->
            entry(file.partition(), file.location())
                .filter(entry -> entry.build().equals(build) && !entry.dropped())
                .isEmpty());
    return recent;
  }

  /**
   * Some partitions with those that statements have added, each in the folder that it was last
   * given.
   */
  public Partitions over(Partitions others, Source source) {
    return pages -> {
      Set<List<String>> handed = new HashSet<>();
      others.pages(
          page -> {
            List<Partition> kept = new ArrayList<>();
            for (Partition partition : page) {
              Optional<Entry> entry = entry(partition.values(), partition.location());
              if (entry.isEmpty()) {
                kept.add(partition);
              } else if (Locations.same(entry.get().folder(), partition.location())
                  && handed.add(partition.values())) {
                kept.add(entry.get().dropped() ? partition : LatePartitions.registered(partition));
              }
            }
            Stream.of(kept).filter(some -> !some.isEmpty()).forEach(pages);
          });
      Partitions.of(
              entries.values().stream()
                  .filter(
                      entry ->
                          !handed.contains(entry.values())
                              && !(entry.dropped() && entry.files().isEmpty()))
                  .map(
                      entry ->
                          new Partition(
                              entry.values(), entry.folder(), source.table().layout(), Map.of()))
                  .toList())
          .pages(pages);
    };
  }

  /** The extension leaves alone what an insert that was running at the cut-over has landed. */
  private Optional<Entry> entry(List<String> partition, String location) {
    return Optional.ofNullable(entries.get(partition))
        .filter(entry -> !Locations.within(location, icebergsFolder));
  }
}
