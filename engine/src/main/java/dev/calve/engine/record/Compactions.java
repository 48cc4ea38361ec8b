package dev.calve.engine.record;

import dev.calve.storage.Storage;
import dev.calve.storage.source.Documents;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Which of Iceberg's files hold exactly the rows of some source files, so that a rollback can keep
 * those. A note is true whether or not its files were ever committed.
 */
public record Compactions(Storage storage, RecordLocation location) {

  /**
   * Data files that together hold all rows of some source files of one partition, and no others.
   *
   * @param sources the {@link SourceFile#identity} of each
   */
  public record Compacted(List<String> copies, Set<UUID> sources) {}

  private record Page(List<Compacted> compacted) {}

  public void note(List<Compacted> compacted) {
    if (!compacted.isEmpty()) {
      Documents.writePage(storage, folder(), new Page(compacted));
    }
  }

  /** The notes whose copies are all among these data files. */
  public List<Compacted> among(Predicate<String> files) {
    return storage.children(folder()).stream()
        .filter(page -> page.name().matches("[\\w-]+\\.json\\.gz"))
        .flatMap(page -> Documents.read(storage, page.location(), Page.class).compacted().stream())
        .filter(compacted -> compacted.copies().stream().allMatch(files))
        .toList();
  }

  private String folder() {
    return location.records() + "/compactions";
  }
}
