package dev.calve.storage.source;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** An ordinary partition's files are the visible ones in its folder. */
record VisibleFiles(Source source) implements FileChooser {

  @Override
  public FolderListing choose(Partition partition, List<StoredFile> entries) {
    String folder = Locations.trimmed(partition.location());
    Layout layout = source.layoutOf(partition);
    boolean recursive = source.readsSubfolders();
    Predicate<String> names = FileSelector.names(source);
    List<SourceFile> files = new ArrayList<>();
    Set<String> archived = new TreeSet<>();
    List<String> unread = new ArrayList<>();
    TreeSet<String> foreign = new TreeSet<>();
    List<StoredFile> staged = new ArrayList<>();
    for (StoredFile entry : entries) {
      List<String> path = FolderListing.below(folder, entry.location());
      List<String> folders = entry.folder() ? path : path.subList(0, Math.max(0, path.size() - 1));
      folders.stream().filter(FolderListing::isForeign).forEach(foreign::add);
      if (folders.stream().anyMatch(FolderListing::isStaging)) {
        staged.add(entry);
      } else if (FolderListing.isData(entry, path) && names.test(entry.name())) {
        if (!recursive && !folders.isEmpty()) {
          unread.add(entry.location());
        } else {
          if (entry.archived()) {
            archived.add(entry.location());
          }
          files.add(
              new SourceFile(
                  entry.location(),
                  entry.size(),
                  entry.modifiedMillis(),
                  folder,
                  partition.values(),
                  layout));
        }
      }
    }
    return new FolderListing(
        files,
        archived,
        unread,
        foreign.isEmpty() ? null : obstacle(folder, foreign.first()),
        staged.stream().max(Comparator.comparingLong(StoredFile::modifiedMillis)).orElse(null));
  }

  private static FolderListing.Obstacle obstacle(String folder, String foreign) {
    return AcidFolder.parse(foreign).isPresent()
        ? new FolderListing.Obstacle(
            Code.TRANSACTIONAL,
            folder + "/" + foreign,
            "the table is not transactional, yet holds such a table's folder")
        : new FolderListing.Obstacle(Code.OTHER_TABLE_FORMAT, folder + "/" + foreign, "");
  }
}
