package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.runtime.Execution;
import dev.calve.jobs.runtime.ParallelCollection;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds data under a partitioned table's folder that belongs to no partition, and that nobody
 * reads.
 */
final class UnregisteredFolders {
  private UnregisteredFolders() {}

  /** A place that a partition uses, or, with an entry, one that exists. */
  private record Place(String canonical, @Nullable StoredFile entry) implements Serializable {}

  static ProblemCounts find(
      Execution execution,
      ConversionContext conversion,
      ParallelCollection<String> partitionLocations,
      int parts) {
    WorkerEnvironment environment = conversion.environment();
    Source source = conversion.source();
    String root = Locations.canonical(source.location());
    int depth = source.partitionColumns().size();
    List<StoredFile> top = environment.storage().children(source.location());
    ParallelCollection<Place> used =
        partitionLocations.flatMap(
            location -> withParents(Locations.canonical(location), root).iterator());
    return execution
        .parallelize(top, parts)
        .flatMap(entry -> leaves(environment.storage(), entry, depth - 1).iterator())
        .map(entry -> new Place(Locations.canonical(entry.location()), entry))
        .union(used)
        .grouped(Place::canonical, parts)
        .map(
            same ->
                same.stream().anyMatch(place -> place.entry() == null)
                    ? new ProblemCounts()
                    : counts(environment.storage(), requireNonNull(same.get(0).entry())))
        .sum(new ProblemCounts(), ProblemCounts::plus);
  }

  private static List<Place> withParents(String location, String root) {
    List<Place> folders = new ArrayList<>();
    for (String folder = location;
        folder.startsWith(root + "/");
        folder = folder.substring(0, folder.lastIndexOf('/'))) {
      folders.add(new Place(folder, null));
    }
    return folders;
  }

  /** The folders at a partition's depth, and the files above it. */
  private static Stream<StoredFile> leaves(Storage storage, StoredFile entry, int levels) {
    if (FolderListing.isHidden(entry.name()) && !FolderListing.isForeign(entry.name())) {
      return Stream.empty();
    }
    return levels == 0 || !entry.folder() || FolderListing.isForeign(entry.name())
        ? Stream.of(entry)
        : storage.children(entry.location()).stream()
            .flatMap(child -> leaves(storage, child, levels - 1));
  }

  private static ProblemCounts counts(Storage storage, StoredFile entry) {
    ProblemCounts counts = new ProblemCounts();
    if (entry.folder() && FolderListing.isForeign(entry.name())) {
      counts.add(Code.OTHER_TABLE_FORMAT, ProblemCounts.Group.of(entry.location(), 0, ""));
      return counts;
    }
    AtomicLong bytes = new AtomicLong(entry.folder() ? 0 : entry.size());
    if (entry.folder()) {
      storage.walk(
          entry.location(),
          inner ->
              bytes.addAndGet(
                  FolderListing.isData(
                          inner, FolderListing.below(entry.location(), inner.location()))
                      ? inner.size()
                      : 0));
    }
    if (bytes.get() > 0) {
      counts.add(
          Code.UNREGISTERED_FOLDERS, ProblemCounts.Group.of(entry.location(), bytes.get(), ""));
    }
    return counts;
  }
}
