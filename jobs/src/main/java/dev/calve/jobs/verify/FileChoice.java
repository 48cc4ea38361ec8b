package dev.calve.jobs.verify;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.EngineFiles;
import dev.calve.storage.Storage;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Compares the files that calve takes from a folder with those that the engine would read. Writers
 * may be at work, so a file counts only if it has stayed as it was.
 */
public final class FileChoice {
  private FileChoice() {}

  /**
   * The files that only one of the two takes.
   *
   * @param taken what calve took from the partition
   * @param since a file that is missing from those counts if it is older than this, or else if
   *     calve would still not take it
   */
  public static ProblemCounts check(
      ConversionContext conversion, Partition partition, Collection<SourceFile> taken, long since) {
    // The Hive that Spark ships knows no write ids.
    if (conversion.source().table().transactional()) {
      return new ProblemCounts();
    }
    ProblemCounts faults =
        compare(
            conversion,
            partition,
            taken,
            since); // An overwrite can take a file away and put its like back between two looks.
    return faults.groups().isEmpty() ? faults : compare(conversion, partition, taken, since);
  }

  private static ProblemCounts compare(
      ConversionContext conversion, Partition partition, Collection<SourceFile> taken, long since) {
    ProblemCounts faults = new ProblemCounts();
    Map<String, String> engine;
    try {
      engine = EngineFiles.in(conversion, partition);
    } catch (FileRejectedException missingClass) {
      // The inspection of the files reports it.
      return faults;
    } catch (IOException | ClassCastException | IllegalArgumentException e) {
      // Hadoop's patterns trip over a colon or a brace in a folder's name. Other engines use none.
      // Hive also trips over a manifest's blank line, which others skip.
      if (!conversion.source().symlinks(partition)
          && !partition.location().matches("(?s)[^/]*(//[^/]*)?+.*[:{\\[].*")) {
        note(
            faults,
            partition.location(),
            "the engine cannot list it: " + CalveException.describe(e));
      }
      return faults;
    }
    Storage storage = conversion.storage();
    boolean unreadable = engine.isEmpty() && Locations.hasWildcard(partition.location());
    for (SourceFile file : taken.stream().filter(listed -> listed.repeat() == 0).toList()) {
      // A folder whose own name looks like a pattern is read only by engines that expand none.
      if (engine.remove(Locations.canonical(file.location())) == null
          && !unreadable
          && file.unchanged(storage)) {
        note(faults, file.location(), "the engine does not read it");
      }
    }
    if (engine.isEmpty()) {
      return faults;
    }
    Set<String> chosen =
        FileSelector.of(storage, conversion.source()).select(partition).files().stream()
            .filter(file -> file.modifiedMillis() >= since)
            .map(file -> Locations.canonical(file.location()))
            .collect(Collectors.toSet());
    engine.keySet().removeAll(chosen);
    engine.values().stream()
        .filter(location -> storage.stat(location).isPresent())
        .forEach(location -> note(faults, location, "the engine reads it, and calve left it out"));
    return faults;
  }

  private static void note(ProblemCounts faults, String location, String cause) {
    faults.add(Code.OTHER_FILES_READ, ProblemCounts.Group.of(location, 0, cause));
  }
}
