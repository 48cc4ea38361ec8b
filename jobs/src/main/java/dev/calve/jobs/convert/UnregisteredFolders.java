package dev.calve.jobs.convert;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.jobs.JobContext;
import dev.calve.jobs.Site;
import dev.calve.jobs.Tally;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Finds data under a partitioned table's folder that belongs to no partition, and that nobody
 * reads.
 */
final class UnregisteredFolders {
  private UnregisteredFolders() {}

  static Tally find(JobContext job, Source source, JavaRDD<String> partitionLocations, int tasks) {
    Site site = job.site();
    String root = Locations.canonical(source.location());
    int depth = source.partitionColumns().size();
    List<StoredFile> top = site.storage().children(source.location());
    JavaPairRDD<String, Boolean> used =
        partitionLocations.flatMapToPair(
            location -> withParents(Locations.canonical(location), root).iterator());
    return job.spark()
        .parallelize(top, tasks)
        .flatMap(entry -> leaves(site.storage(), entry, depth - 1).iterator())
        .mapToPair(entry -> new Tuple2<>(Locations.canonical(entry.location()), entry))
        .subtractByKey(used, tasks)
        .values()
        .map(entry -> tally(site.storage(), entry))
        .fold(new Tally(), Tally::plus);
  }

  private static List<Tuple2<String, Boolean>> withParents(String location, String root) {
    List<Tuple2<String, Boolean>> folders = new ArrayList<>();
    for (String folder = location;
        folder.startsWith(root + "/");
        folder = folder.substring(0, folder.lastIndexOf('/'))) {
      folders.add(new Tuple2<>(folder, true));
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

  private static Tally tally(Storage storage, StoredFile entry) {
    Tally tally = new Tally();
    if (entry.folder() && FolderListing.isForeign(entry.name())) {
      tally.add(Code.OTHER_TABLE_FORMAT, Tally.Group.of(entry.location(), 0, ""));
      return tally;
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
      tally.add(Code.UNREGISTERED_FOLDERS, Tally.Group.of(entry.location(), bytes.get(), ""));
    }
    return tally;
  }
}
