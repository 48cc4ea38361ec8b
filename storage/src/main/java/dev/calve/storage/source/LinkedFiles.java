package dev.calve.storage.source;

import dev.calve.core.Units;
import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.GlobPattern;

/**
 * A symlink partition's files are those that its manifests list: a file, a folder or a pattern to a
 * line. One that is listed twice is read twice.
 */
record LinkedFiles(Storage storage, Source source, FileChooser visible) implements FileChooser {
  /** Some half a million lines. A larger file is data in the wrong folder. */
  private static final long MOST_MANIFEST_BYTES = 64L << 20;

  @Override
  public FolderListing choose(Partition partition, List<StoredFile> entries) {
    FolderListing manifests = visible.choose(partition, entries);
    if (!source.symlinks(partition) || manifests.obstacle() != null) {
      return manifests;
    }
    if (DefinitionChecks.otherFormatsManifests(partition.location())) {
      return FolderListing.blocked(Code.OTHER_TABLE_FORMAT, partition.location(), "");
    }
    Targets targets = new Targets();
    List<SourceFile> files = new ArrayList<>();
    Set<String> archived = new TreeSet<>();
    Map<String, Integer> times = new HashMap<>();
    FolderListing.Obstacle obstacle = null;
    for (SourceFile manifest : manifests.files()) {
      String text =
          manifest.size() > MOST_MANIFEST_BYTES
              ? "\0"
              : new String(
                  storage.read(manifest.location()).orElse(new byte[0]), StandardCharsets.UTF_8);
      if (text.contains("\0")) {
        return FolderListing.blocked(
            Code.SYMLINK_TABLE,
            manifest.location(),
            "it is no list of files of at most " + Units.bytes(MOST_MANIFEST_BYTES));
      }
      for (String line :
          text.replace("\uFEFF", "").lines().filter(name -> !name.isBlank()).toList()) {
        List<StoredFile> found = targets.of(line, manifest.location());
        if (found.isEmpty()) {
          obstacle =
              new FolderListing.Obstacle(
                  Code.MISSING_FILES,
                  manifest.location(),
                  "it lists %.300s, where there is no file".formatted(line));
        }
        for (StoredFile file : found.stream().filter(target -> target.size() > 0).toList()) {
          int repeat = times.merge(Locations.canonical(file.location()), 1, Integer::sum) - 1;
          files.add(
              new SourceFile(
                  file.location(),
                  file.size(),
                  file.modifiedMillis(),
                  manifest.folder(),
                  partition.values(),
                  manifest.layout(),
                  repeat,
                  null));
          if (file.archived()) {
            archived.add(file.location());
          }
        }
      }
    }
    return new FolderListing(files, archived, List.of(), obstacle, manifests.staging());
  }

  /** Finds targets in their folders' listings, since many share a folder. */
  private final class Targets {
    private final Map<String, Map<String, StoredFile>> folders = new HashMap<>();

    List<StoredFile> of(String line, String manifest) {
      // A bare path is on the manifest's file system.
      String location =
          Locations.trimmed(
              line.startsWith("/")
                  ? manifest.replaceFirst("^(\\w+:(//[^/]*)?).*", "$1") + line
                  : line);
      if (!location.matches("[a-zA-Z][\\w+.-]*:/.*") || Locations.isRoot(location)) {
        return List.of();
      }
      List<StoredFile> files = new ArrayList<>();
      for (StoredFile match : matches(location)) {
        if (match.folder()) {
          storage.walk(
              match.location(),
              inner -> {
                if (FolderListing.isData(
                    inner, FolderListing.below(match.location(), inner.location()))) {
                  files.add(inner);
                }
              });
        } else {
          files.add(match);
        }
      }
      return files;
    }

    private List<StoredFile> matches(String location) {
      int slash = location.lastIndexOf('/');
      String parent = location.substring(0, slash);
      String name = location.substring(slash + 1);
      List<String> parents =
          Locations.hasWildcard(parent)
              ? matches(parent).stream()
                  .filter(StoredFile::folder)
                  .map(StoredFile::location)
                  .toList()
              : List.of(parent);
      return parents.stream().flatMap(folder -> named(folder, name)).toList();
    }

    private Stream<StoredFile> named(String folder, String name) {
      Map<String, StoredFile> children =
          folders.computeIfAbsent(
              folder,
              absent ->
                  storage.children(folder).stream()
                      .collect(
                          Collectors.toMap(
                              StoredFile::name, child -> child, (file, same) -> file)));
      if (children.containsKey(name) || !Locations.hasWildcard(name)) {
        return Stream.ofNullable(children.get(name));
      }
      GlobPattern pattern = new GlobPattern(name);
      return children.values().stream()
          .filter(child -> !FolderListing.isHidden(child.name()) && pattern.matches(child.name()));
    }
  }
}
