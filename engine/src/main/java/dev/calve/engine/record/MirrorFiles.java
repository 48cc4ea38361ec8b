package dev.calve.engine.record;

import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.Documents;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * What a table's record holds for its mirror. Each mirror has an id, so that one which was renamed
 * keeps its files when another is made.
 */
public record MirrorFiles(Storage storage, RecordLocation location) {
  /** How long a query may go on reading a partition that was replaced. */
  private static final Duration KEPT = Duration.ofHours(1);

  /**
   * The table's mirror, which may since have been dropped.
   *
   * @param created false until the catalog has had its entry
   */
  public record Link(TableName name, String id, boolean created) {}

  /**
   * What a finished run has read.
   *
   * @param groups the digests of the groups of data files whose partitions it has all registered
   * @param partitions a digest of which partitions those are
   */
  public record Covered(Set<UUID> groups, UUID partitions) {}

  private record Retired(List<String> folders) {}

  public Optional<Link> link() {
    return read(location.records() + "/mirror.json", Link.class);
  }

  public void link(Link link) {
    Documents.write(storage, location.records() + "/mirror.json", link);
  }

  /** Where a mirror's data files lie. */
  public String folder(String id) {
    return location.folder() + "/mirror/" + id;
  }

  /** The id of the mirror in whose folder a location lies. */
  public Optional<String> idOf(String inside) {
    String all = Locations.canonical(folder("")) + "/";
    return Optional.of(Locations.canonical(inside))
        .filter(path -> path.startsWith(all))
        .map(path -> path.substring(all.length()).replaceFirst("/.*", ""));
  }

  public Optional<Covered> covered(String id, String run) {
    return read(coveredFile(id, run), Covered.class);
  }

  public void cover(String id, String run, Covered covered) {
    Documents.write(storage, coveredFile(id, run), covered);
  }

  public void uncover(String id, String run) {
    storage.delete(coveredFile(id, run));
  }

  /** Notes the folders that a run leaves behind if it ends here, in place of its earlier note. */
  public void retire(String id, String run, List<String> folders) {
    Documents.write(storage, notes(id) + "/retired/" + run + ".json.gz", new Retired(folders));
  }

  /** Deletes the folders that were retired long enough ago, but none that is in use. */
  public void sweep(String id, List<String> inUse, Instant now) {
    NavigableSet<String> used =
        inUse.stream()
            .map(folder -> Locations.canonical(folder) + "/")
            .collect(Collectors.toCollection(TreeSet::new));
    for (StoredFile note : storage.children(notes(id) + "/retired")) {
      if (note.name().matches("[\\w-]+\\.json\\.gz")
          && Instant.ofEpochMilli(note.modifiedMillis()).plus(KEPT).isBefore(now)) {
        for (String folder :
            read(note.location(), Retired.class).map(Retired::folders).orElse(List.of())) {
          String prefix = Locations.canonical(folder) + "/";
          if (inside(id, folder)
              && !Objects.toString(used.ceiling(prefix), "").startsWith(prefix)) {
            delete(id, folder);
          }
        }
        storage.delete(note.location());
      }
    }
  }

  /** Deletes a folder of a mirror, and the folders above it that are empty then. */
  public void delete(String id, String folder) {
    storage.delete(folder);
    for (String above = parent(folder); inside(id, above); above = parent(above)) {
      storage.deleteIfEmpty(above);
    }
  }

  private boolean inside(String id, String folder) {
    return Locations.within(folder, folder(id)) && !Locations.same(folder, folder(id));
  }

  private static String parent(String folder) {
    return folder.substring(0, folder.lastIndexOf('/'));
  }

  private String coveredFile(String id, String run) {
    return notes(id) + "/covered/" + run.replaceAll("[^\\w-]", "_") + ".json.gz";
  }

  private String notes(String id) {
    return location.records() + "/mirrors/" + id;
  }

  private <T> Optional<T> read(String file, Class<T> type) {
    return storage.stat(file).map(present -> Documents.read(storage, file, type));
  }
}
