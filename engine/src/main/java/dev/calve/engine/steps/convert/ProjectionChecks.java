package dev.calve.engine.steps.convert;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.projection.Projection;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.source.ProjectedFolders;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets what Athena reads of a projected table against its folders and its registered partitions.
 */
record ProjectionChecks(SourceCatalog catalog, Storage storage, Source source) {
  private static final int EXAMPLES = 5;

  List<Finding> findings() {
    ProjectedFolders folders = ProjectedFolders.of(storage, source);
    List<Finding> findings = new ArrayList<>();
    folders.unread().stream()
        .filter(entry -> entry.folder() && FolderListing.isForeign(entry.name()))
        .findFirst()
        .ifPresent(
            log ->
                findings.add(
                    Finding.blocker(
                        Code.OTHER_TABLE_FORMAT,
                        "A log of another system says which of these files count: %s."
                            .formatted(log.location()),
                        DefinitionChecks.OTHER_TOOLS)));
    String unread =
        some(folders.unread().stream().filter(this::holdsData).map(StoredFile::location));
    if (!unread.isEmpty()) {
      findings.add(
          folders.partitions().stream().anyMatch(this::holdsData)
              ? Finding.warning(
                  Code.UNREGISTERED_FOLDERS,
                  "Data that the projection does not reach, and Athena does not read, is left out, such as %s."
                      .formatted(unread),
                  "If it belongs to the table, widen the projection before converting.")
              : Finding.blocker(
                  Code.UNREGISTERED_PARTITIONS,
                  "The projection reaches no file, yet its folder holds data, such as %s."
                      .formatted(unread),
                  "Correct the projection's ranges, formats or template. Or accept UNREGISTERED_PARTITIONS to get an empty table."));
    }
    String disputed = some(disputed(folders.partitions()));
    if (!disputed.isEmpty()) {
      findings.add(
          Finding.blocker(
              Code.ENGINES_DISAGREE,
              "Athena reads the projected partitions, and Spark and Hive the registered ones, which differ in %s."
                  .formatted(disputed),
              "Accept ENGINES_DISAGREE to read the table as Athena does, or set projection.enabled=false to take the registered partitions."));
    }
    return findings;
  }

  /**
   * The folders with data that only one side reads, or not alike. None if nothing is registered.
   */
  private Stream<String> disputed(List<Partition> projected) {
    Projection projection = Projection.of(source, Instant.now());
    Map<String, Partition> unregistered = new TreeMap<>();
    projected.forEach(
        partition -> unregistered.put(Locations.canonical(partition.location()), partition));
    List<Partition> registered = new ArrayList<>();
    catalog.partitions(source.table(), registered::addAll);
    List<Partition> differing = new ArrayList<>();
    for (Partition partition : registered) {
      boolean same =
          partition.values().size() == source.partitionColumns().size()
              && projection
                  .folderOf(partition.values())
                  .filter(folder -> Locations.same(folder, partition.location()))
                  .isPresent()
              && source.layoutOf(partition).serde().equals(source.table().layout().serde());
      if (same) {
        unregistered.remove(Locations.canonical(partition.location()));
      } else {
        differing.add(partition);
      }
    }
    return registered.isEmpty()
        ? Stream.empty()
        : Stream.concat(differing.stream(), unregistered.values().stream())
            .filter(this::holdsData)
            .map(Partition::location)
            .distinct();
  }

  private static String some(Stream<String> locations) {
    return locations.limit(EXAMPLES).collect(Collectors.joining(", "));
  }

  private boolean holdsData(Partition partition) {
    return !partition.location().isEmpty()
        && storage.children(partition.location()).stream().anyMatch(this::holdsData);
  }

  /** Stops at the first file, since the folder may be most of a bucket. */
  private boolean holdsData(StoredFile entry) {
    return !FolderListing.isHidden(entry.name())
        && (entry.folder()
            ? storage.children(entry.location()).stream().anyMatch(this::holdsData)
            : entry.size() > 0);
  }
}
