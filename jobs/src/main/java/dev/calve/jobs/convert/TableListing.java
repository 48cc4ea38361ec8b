package dev.calve.jobs.convert;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.Site;
import dev.calve.jobs.Tally;
import dev.calve.jobs.spread.Spread;
import dev.calve.jobs.spread.Tasks;
import dev.calve.storage.PortablePaths;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import dev.calve.storage.source.ListedPartition;
import dev.calve.storage.source.PartitionPages;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Lists every partition's files on the cluster, and notes what is odd about the folders. */
final class TableListing implements AutoCloseable {
  private static final int PARTITIONS_PER_TASK = 1_000;

  /** Sees every entry of the listing, and may end it by throwing. */
  interface Meter extends Consumer<StoredFile>, Serializable {}

  /** The listing's totals. */
  record Totals(long partitions, long files, Tally oddities) implements Serializable {
    Totals plus(Totals other) {
      return new Totals(
          partitions + other.partitions, files + other.files, oddities.plus(other.oddities));
    }
  }

  private final Spread<ListedPartition> listed;
  private final Totals totals;

  TableListing(Tasks tasks, Conversion conversion, List<String> pages, Meter meter) {
    tasks.step("listing", 0);
    Source source = conversion.source();
    Site site = conversion.site();
    listed =
        tasks
            .each(pages)
            .flatMap(
                page ->
                    ListedPartition.of(
                        site.storage(), source, PartitionPages.read(site.storage(), page), meter))
            .kept();
    Totals found =
        listed.map(one -> totals(conversion, one)).sum(new Totals(0, 0, new Tally()), Totals::plus);
    Tally strays =
        source.partitioned()
            ? UnregisteredFolders.find(
                tasks,
                conversion,
                listed.map(one -> one.partition().location()),
                tasks.partsFor(found.partitions(), PARTITIONS_PER_TASK / 2, PARTITIONS_PER_TASK))
            : new Tally();
    totals =
        new Totals(
            source.partitioned() ? found.partitions() : 0,
            found.files(),
            found.oddities().plus(strays));
  }

  Totals totals() {
    return totals;
  }

  /** Without those that cannot be opened, each of which blocks the table. */
  Spread<SourceFile> files() {
    return listed.flatMap(
        one ->
            one.listing().files().stream()
                .filter(file -> outOfReach(one.listing(), file).isEmpty())
                .iterator());
  }

  private static Optional<Code> outOfReach(FolderListing listing, SourceFile file) {
    if (listing.archived().contains(file.location())) {
      return Optional.of(Code.ARCHIVED_FILES);
    }
    return PortablePaths.readable(file.location())
        ? Optional.empty()
        : Optional.of(Code.UNPORTABLE_PATH);
  }

  @Override
  public void close() {
    listed.close();
  }

  private static Totals totals(Conversion conversion, ListedPartition listed) {
    Partition partition = listed.partition();
    FolderListing listing = listed.listing();
    Tally oddities = new Tally();
    BiConsumer<Code, String> note =
        (code, cause) -> oddities.add(code, Tally.Group.of(partition.location(), 0, cause));
    if (partition.values().size() != conversion.target().partitionColumns().size()) {
      note.accept(
          Code.INVALID_SCHEMA,
          "the partition " + partition.values() + " does not have one value for each key");
    } else if (!listing.files().isEmpty()) {
      conversion
          .partitionValues()
          .invalid(partition.values())
          .ifPresent(cause -> note.accept(Code.PARTITION_VALUE, cause));
    }
    for (SourceFile file : listing.files()) {
      outOfReach(listing, file)
          .ifPresent(code -> oddities.add(code, Tally.Group.of(file.location(), file.size(), "")));
    }
    String foreign = listing.foreign();
    if (foreign != null) {
      oddities.add(
          foreign.matches(".*/(delete_)?(delta|base)_-?\\d[^/]*")
              ? Code.TRANSACTIONAL
              : Code.OTHER_TABLE_FORMAT,
          Tally.Group.of(foreign, 0, ""));
    }
    if (listing.files().isEmpty() && conversion.source().partitioned()) {
      note.accept(Code.EMPTY_PARTITIONS, "");
    }
    if (listing.files().stream()
        .anyMatch(file -> FolderListing.below(file.folder(), file.location()).size() > 1)) {
      note.accept(Code.SUBFOLDERS, "");
    }
    // Spark takes a folder named like a partition for one, though the table declares none.
    for (String unread : listing.unread()) {
      boolean discovered =
          FolderListing.below(Locations.trimmed(partition.location()), unread).get(0).contains("=");
      oddities.add(
          discovered ? Code.OVERLAPPING_LOCATIONS : Code.UNREGISTERED_FOLDERS,
          Tally.Group.of(
              unread,
              0,
              discovered
                  ? "Spark may take its folder for a partition that the table does not declare"
                  : ""));
    }
    return new Totals(1, listing.files().size(), oddities);
  }
}
