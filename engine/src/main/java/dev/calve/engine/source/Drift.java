package dev.calve.engine.source;

import dev.calve.core.Units;
import dev.calve.core.schema.Source;
import dev.calve.engine.record.Build;
import dev.calve.storage.Storage;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * How a table's files differ from a build's inventory.
 *
 * @param replaced files that are gone from partitions that have new ones: an overwrite
 * @param missing files that are gone with nothing in their place
 * @param outdated whether the inventory differs at all, if only by what the {@link Ledger} explains
 */
public record Drift(Files added, Files replaced, Files missing, boolean outdated) {
  private static final int BUCKETS = 4_096;

  /** A number of files, and the first few by name. */
  public static final class Files {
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

  public static Drift of(Storage storage, Source source, Partitions partitions, Build build) {
    return of(storage, source, partitions, build, Ledger.EMPTY);
  }

  /** Compares digests of hash buckets, and holds the files of only those buckets that differ. */
  public static Drift of(
      Storage storage, Source source, Partitions partitions, Build build, Ledger ledger) {
    Map<Integer, ListingDigest> listed = new HashMap<>();
    Set<Ledger.Noted> gone = ledger.sinceLastBuild();
    Listing.each(
        storage,
        source,
        partitions,
        folder -> {
          for (SourceFile file : folder.files()) {
            count(listed, file);
            if (!gone.isEmpty()) {
              gone.remove(Ledger.Noted.of(file));
            }
          }
        });
    boolean same =
        gone.isEmpty()
            && listed.values().stream()
                .reduce(ListingDigest.EMPTY, ListingDigest::plus)
                .text()
                .equals(build.staged().listing());
    Drift drift = new Drift(new Files(), new Files(), new Files(), !same);
    if (same) {
      return drift;
    }
    Map<Integer, ListingDigest> known = new HashMap<>();
    build.eachSourceFile(storage, entry -> count(known, entry.file()));
    Predicate<UUID> suspect =
        file -> !Objects.equals(listed.get(bucket(file)), known.get(bucket(file)));

    Set<UUID> unseen = new HashSet<>();
    build.eachSourceFile(
        storage,
        entry -> Optional.of(entry.file().identity()).filter(suspect).ifPresent(unseen::add));
    Set<List<String>> written = new HashSet<>();
    Listing.each(
        storage,
        source,
        partitions,
        folder -> {
          for (SourceFile file : folder.files()) {
            UUID identity = file.identity();
            if (suspect.test(identity) && !unseen.remove(identity) && !ledger.has(file)) {
              drift.added.add(file.location());
              written.add(file.partition());
            }
          }
        });
    BiConsumer<Ledger.Noted, String> lose =
        (file, location) -> {
          if (written.contains(file.partition())) {
            drift.replaced.add(location);
          } else if (ledger.needs(file)) {
            drift.missing.add(location);
          }
        };
    if (!unseen.isEmpty()) {
      build.eachSourceFile(
          storage,
          entry -> {
            if (unseen.contains(entry.file().identity()) && !ledger.released(entry.file())) {
              Ledger.Noted file = Ledger.Noted.of(entry.file());
              gone.remove(file);
              lose.accept(file, entry.file().location());
            }
          });
    }
    gone.forEach(file -> lose.accept(file, file.location()));
    return drift;
  }

  private static void count(Map<Integer, ListingDigest> buckets, SourceFile file) {
    ListingDigest digest = ListingDigest.of(file);
    buckets.merge(bucket(new UUID(digest.high(), digest.low())), digest, ListingDigest::plus);
  }

  private static int bucket(UUID file) {
    return Math.floorMod(file.getLeastSignificantBits(), BUCKETS);
  }

  public boolean any() {
    return outdated || missing.any();
  }

  public boolean lostAny() {
    return replaced.any() || missing.any();
  }

  public boolean onlyMissing() {
    return missing.any() && !added.any();
  }

  public static Drift none() {
    return new Drift(new Files(), new Files(), new Files(), false);
  }
}
