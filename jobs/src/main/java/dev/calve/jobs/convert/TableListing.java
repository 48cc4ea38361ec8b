package dev.calve.jobs.convert;

import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.runtime.Execution;
import dev.calve.jobs.runtime.ParallelCollection;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.verify.FileChoice;
import dev.calve.storage.PortablePaths;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.FolderListing;
import dev.calve.storage.source.ListedPartition;
import dev.calve.storage.source.PartitionPages;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Lists every partition's files on the cluster, and notes what is odd about the folders. */
final class TableListing implements AutoCloseable {
  private static final int PARTITIONS_PER_TASK = 1_000;

  /** Sees every entry of the listing, and may end it by throwing. */
  interface Meter extends Consumer<StoredFile>, Serializable {}

  /** The listing's totals. */
  record Totals(long partitions, long files, ProblemCounts oddities) implements Serializable {
    static Totals none() {
      return new Totals(0, 0, new ProblemCounts());
    }

    Totals plus(Totals other) {
      return new Totals(
          partitions + other.partitions, files + other.files, oddities.plus(other.oddities));
    }
  }

  private final ParallelCollection<ListedPartition> listed;
  private final Totals totals;

  TableListing(Execution execution, ConversionContext conversion, ConvertJob request, Meter meter) {
    execution.step("listing", 0);
    Source source = conversion.source();
    WorkerEnvironment environment = conversion.environment();
    listed =
        execution
            .each(request.partitions())
            .flatMap(
                page ->
                    FileSelector.of(environment.storage(), source)
                        .select(PartitionPages.read(environment.storage(), page), meter))
            .cached();
    boolean late = request.stage().afterCutover();
    Totals found = listed.sum(part -> totals(conversion, part, late), Totals.none(), Totals::plus);
    // The coordinator has walked a projected table's folders itself.
    ProblemCounts strays =
        source.partitioned() && !source.projected() && request.stage() != ConvertJob.Stage.FEED
            ? UnregisteredFolders.find(
                execution,
                conversion,
                listed.map(one -> one.partition().location()),
                execution.partsFor(
                    found.partitions(), PARTITIONS_PER_TASK / 2, PARTITIONS_PER_TASK))
            : new ProblemCounts();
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
  ParallelCollection<SourceFile> files() {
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

  /** The engine lists one folder of each kind again, and every folder that holds odd names. */
  private static Totals totals(
      ConversionContext conversion, Iterator<ListedPartition> part, boolean late) {
    Totals sum = Totals.none();
    Set<String> kinds = new HashSet<>();
    while (part.hasNext()) {
      ListedPartition one = part.next();
      Totals own = totals(conversion, one, late);
      Partition partition = one.partition();
      List<SourceFile> files = one.listing().files();
      boolean odd =
          files.stream()
              .anyMatch(file -> file.location().indexOf("/_", file.folder().length()) >= 0);
      boolean first =
          kinds.add(
              partition.layout().inputFormat()
                  + files.isEmpty()
                  + own.oddities().groups().keySet());
      if ((first || odd || Locations.hasWildcard(partition.location()))
          && !partition.location().isEmpty()) {
        own =
            own.plus(
                new Totals(0, 0, FileChoice.check(conversion, partition, files, Long.MIN_VALUE)));
      }
      sum = sum.plus(own);
    }
    return sum;
  }

  private static Totals totals(ConversionContext conversion, ListedPartition listed, boolean late) {
    Partition partition = listed.partition();
    FolderListing listing = listed.listing();
    ProblemCounts oddities = new ProblemCounts();
    BiConsumer<Code, String> note =
        (code, cause) -> oddities.add(code, ProblemCounts.Group.of(partition.location(), 0, cause));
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
    if (!listing.files().isEmpty()) {
      List<String> unknown = ReaderSettings.unknown(conversion.source(), partition);
      if (!unknown.isEmpty()) {
        note.accept(Code.UNKNOWN_SETTING, String.join(", ", unknown));
      }
      ReaderSettings.disputed(conversion.source(), partition).stream()
          .findFirst()
          .ifPresent(cause -> note.accept(Code.ENGINES_DISAGREE, cause));
    } else if (Locations.hasWildcard(partition.location())
        && conversion.storage().stat(partition.location()).isEmpty()) {
      note.accept(Code.WILDCARD_LOCATION, "");
    }
    for (SourceFile file : listing.files()) {
      outOfReach(listing, file)
          .ifPresent(
              code -> oddities.add(code, ProblemCounts.Group.of(file.location(), file.size(), "")));
    }
    FolderListing.Obstacle obstacle = listing.obstacle();
    // After the cut-over, a target that has gone is a missing file like any other.
    if (obstacle != null && !(late && obstacle.code() == Code.MISSING_FILES)) {
      oddities.add(
          obstacle.code(), ProblemCounts.Group.of(obstacle.location(), 0, obstacle.cause()));
    }
    if (listing.files().isEmpty() && conversion.source().partitioned()) {
      note.accept(Code.EMPTY_PARTITIONS, "");
    }
    if (!conversion.source().table().transactional()
        && !conversion.source().symlinks(partition)
        && listing.files().stream()
            .anyMatch(file -> FolderListing.below(file.folder(), file.location()).size() > 1)) {
      note.accept(Code.SUBFOLDERS, "");
    }
    // Spark takes a folder named like a partition for one, though the table declares none.
    for (String unread : listing.unread()) {
      boolean discovered =
          FolderListing.below(Locations.trimmed(partition.location()), unread).get(0).contains("=");
      oddities.add(
          discovered ? Code.OVERLAPPING_LOCATIONS : Code.UNREGISTERED_FOLDERS,
          ProblemCounts.Group.of(
              unread,
              0,
              discovered
                  ? "Spark may take its folder for a partition that the table does not declare"
                  : ""));
    }
    return new Totals(1, listing.files().size(), oddities);
  }
}
