package dev.calve.jobs.convert;

import dev.calve.core.finding.Code;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.table.Locations;
import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.inspect.Inspector;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.runtime.Execution;
import dev.calve.jobs.runtime.ParallelCollection;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.source.ConcurrentRequests;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sets a listing against an earlier inventory, and inspects the files that are new. */
final class Changes {
  /** Also the most files in a manifest, which keeps manifests near Iceberg's own target size. */
  private static final int FILES_PER_TASK = 5_000;

  private static final int LEAST_FILES_PER_TASK = 32;

  /** A file as it is listed now, or as the inventory has it. */
  private record Occurrence(SourceFile file, @Nullable InventoryEntry entry)
      implements Serializable {}

  private record Slot(SourceFile file, @Nullable Change settled, boolean shared) {}

  private Changes() {}

  static ParallelCollection<Change> of(
      Execution execution,
      ConversionContext conversion,
      Safeguards safeguards,
      TableListing listing,
      @Nullable StagedMetadata base) {
    WorkerEnvironment environment = conversion.environment();
    ParallelCollection<Occurrence> occurrences =
        listing.files().map(file -> new Occurrence(file, null));
    if (base != null) {
      occurrences =
          occurrences.union(
              execution
                  .each(base.inventory())
                  .flatMap(page -> InventoryPages.read(environment.storage(), page).iterator())
                  .map(entry -> new Occurrence(entry.file(), entry)));
    }
    long files =
        Math.max(
            listing.totals().files(), base == null ? 0 : ListingDigest.filesOf(base.listing()));
    Execution.Counter done = execution.step("inspecting", files);
    // Sorting brings a shared file's occurrences together, and a partition's files into one
    // manifest.
    return occurrences
        .sorted(
            occurrence -> Locations.canonical(occurrence.file().location()),
            execution.partsFor(files, LEAST_FILES_PER_TASK, FILES_PER_TASK))
        .mapParts(
            byFile -> {
              List<Slot> slots = new ArrayList<>();
              byFile.forEachRemaining(same -> slots.addAll(slots(same)));
              Inspector inspector = new Inspector(conversion, safeguards::looksFor);
              List<Change> changes = new ArrayList<>();
              ConcurrentRequests.map(
                      slots.iterator(),
                      slot -> slot.file().location(),
                      slot ->
                          Optional.ofNullable(slot.settled())
                              .or(
                                  () ->
                                      inspector
                                          .inspect(slot.file(), slot.shared())
                                          .map(Change.Added::new)))
                  .forEachRemaining(change -> change.ifPresent(changes::add));
              done.add(changes.size());
              return changes.iterator();
            });
  }

  private static List<Slot> slots(List<Occurrence> occurrences) {
    if (occurrences.size() == 1 && occurrences.get(0).entry() == null) {
      return List.of(new Slot(occurrences.get(0).file(), null, false));
    }
    Map<UUID, SourceFile> listed = new TreeMap<>();
    occurrences.stream()
        .filter(occurrence -> occurrence.entry() == null)
        .forEach(occurrence -> listed.put(occurrence.file().identity(), occurrence.file()));
    boolean nested =
        listed.values().stream()
                .filter(SourceFile::inFolder)
                .map(file -> Locations.canonical(file.folder()))
                .distinct()
                .count()
            > 1;
    List<Slot> slots = new ArrayList<>();
    boolean referenced = false;
    for (Occurrence occurrence : occurrences) {
      InventoryEntry entry = occurrence.entry();
      if (entry != null) {
        boolean kept = listed.remove(entry.file().identity()) != null;
        referenced |= kept && !entry.rewritten();
        slots.add(
            new Slot(
                entry.file(), kept ? new Change.Kept(entry) : new Change.Removed(entry), false));
      }
    }
    for (SourceFile file : listed.values()) {
      FileProblem overlap =
          new FileProblem(
              Code.OVERLAPPING_LOCATIONS,
              "one partition's folder lies inside another's, and engines differ on whether it counts twice");
      slots.add(
          new Slot(
              file,
              nested ? new Change.Added(Inspected.unreadable(file, overlap)) : null,
              referenced));
      referenced = true;
    }
    return slots;
  }
}
