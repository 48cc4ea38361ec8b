package dev.calve.engine.listing;

import dev.calve.core.Units;
import dev.calve.core.job.Mirror;
import dev.calve.core.schema.Source;
import dev.calve.storage.Storage;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * How a table's files differ from a mirror's inventory.
 *
 * @param replaced files that are gone from partitions that have new ones: an overwrite
 * @param missing files that are gone with nothing in their place
 */
public record Drift(Some added, Some replaced, Some missing) {
  /** A number of files, and the first few by name. */
  public static final class Some {
    private static final int EXAMPLES = 3;

    private final List<String> examples = new ArrayList<>();
    private long count;

    public void add(String location) {
      if (count++ < EXAMPLES) {
        examples.add(location);
      }
    }

    public boolean any() {
      return count > 0;
    }

    @Override
    public String toString() {
      return Units.count(count, "file")
          + " ("
          + String.join(", ", examples)
          + (count > EXAMPLES ? ", …)" : ")");
    }
  }

  public static Drift none() {
    return new Drift(new Some(), new Some(), new Some());
  }

  /** Reads the inventory only if the digests differ, and then holds an id of each file. */
  public static Drift of(Storage storage, Source source, Partitions partitions, Mirror mirror) {
    Drift drift = none();
    if (Listing.of(storage, source, partitions).matches(mirror)) {
      return drift;
    }
    Set<UUID> unseen = new HashSet<>();
    inventory(storage, mirror, entry -> unseen.add(entry.file().identity()));
    Set<List<String>> written = new HashSet<>();
    Listing.each(
        storage,
        source,
        partitions,
        (partition, folder) -> {
          for (SourceFile file : folder.files()) {
            if (!unseen.remove(file.identity())) {
              drift.added.add(file.location());
              written.add(file.partition());
            }
          }
        });
    if (!unseen.isEmpty()) {
      inventory(
          storage,
          mirror,
          entry -> {
            if (unseen.contains(entry.file().identity())) {
              (written.contains(entry.file().partition()) ? drift.replaced : drift.missing)
                  .add(entry.file().location());
            }
          });
    }
    return drift;
  }

  private static void inventory(Storage storage, Mirror mirror, Consumer<InventoryEntry> visitor) {
    mirror.inventory().forEach(page -> InventoryPages.read(storage, page).forEach(visitor));
  }

  public boolean any() {
    return added.any() || lostAny();
  }

  public boolean lostAny() {
    return replaced.any() || missing.any();
  }
}
