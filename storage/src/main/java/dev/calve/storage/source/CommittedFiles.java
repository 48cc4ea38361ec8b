package dev.calve.storage.source;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.core.table.WriteIds;
import dev.calve.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A transactional partition's files are those of committed writes that no compaction has replaced.
 */
record CommittedFiles(Source source) implements FileChooser {
  /** Each is read once for every data file that it may apply to. */
  private static final int MOST_DELETE_FILES = 5_000;

  private static final Pattern BUCKET =
      Pattern.compile("bucket_(\\d{1,6})(?:_\\d+)?|(0\\d{4,5})_\\d.*");

  /** The files that a table had before it became transactional. */
  private static final AcidFolder ORIGINALS = new AcidFolder("", AcidFolder.Kind.BASE, 0, 0, 0, 0);

  @Override
  public FolderListing choose(Partition partition, List<StoredFile> entries) {
    String folder = Locations.trimmed(partition.location());
    WriteIds ids = WriteIds.of(partition).orElse(null);
    if (ids == null) {
      return FolderListing.blocked(Code.TRANSACTIONAL, folder, "the catalog gives no write ids");
    }
    Map<AcidFolder, List<StoredFile>> files = new HashMap<>();
    Set<AcidFolder> marked = new HashSet<>();
    for (StoredFile entry : entries) {
      List<String> path = FolderListing.below(folder, entry.location());
      if (path.isEmpty()) {
        continue;
      }
      AcidFolder parent = AcidFolder.parse(path.get(0)).orElse(ORIGINALS);
      List<StoredFile> siblings = files.computeIfAbsent(parent, first -> new ArrayList<>());
      if (FolderListing.isData(entry, path)) {
        siblings.add(entry);
      } else if (entry.name().equals("_metadata_acid")) {
        marked.add(parent);
      }
    }
    files.values().forEach(siblings -> siblings.sort(Comparator.comparing(StoredFile::location)));
    List<AcidFolder> folders =
        files.keySet().stream().filter(found -> !found.equals(ORIGINALS)).toList();
    AcidState state =
        AcidState.of(folders, ids, base -> base.compaction() > 0 || marked.contains(base));
    if (state.outrun() != null || (ids.last() == 0 && !folders.isEmpty())) {
      return FolderListing.blocked(
          Code.TRANSACTIONAL,
          folder + "/" + Objects.requireNonNullElse(state.outrun(), folders.get(0)).name(),
          "it is newer than the metastore's write ids, as after a compaction that has just ended or in a table that was copied");
    }
    Map<AcidFolder, List<Long>> read = new LinkedHashMap<>();
    read.put(Objects.requireNonNullElse(state.base(), ORIGINALS), List.of());
    read.putAll(state.deltas());
    return new Choice(source, partition, ids, files, read).listing();
  }

  /**
   * One partition's choice.
   *
   * @param read the folders that count, each with the write ids whose rows in it do not
   */
  private record Choice(
      Source source,
      Partition partition,
      WriteIds ids,
      Map<AcidFolder, List<StoredFile>> files,
      Map<AcidFolder, List<Long>> read) {

    FolderListing listing() {
      List<SourceFile> chosen = new ArrayList<>();
      Set<String> archived = new TreeSet<>();
      Layout layout = source.layoutOf(partition);
      for (AcidFolder folder : read.keySet()) {
        for (StoredFile file : in(folder)) {
          boolean deletes = folder.kind() == AcidFolder.Kind.DELETE_DELTA;
          AcidRows rows = source.table().fullAcid() && !deletes ? rows(folder, file) : null;
          Optional<String> obstacle = obstacle(folder, file, rows);
          if (obstacle.isPresent()) {
            return FolderListing.blocked(Code.TRANSACTIONAL, file.location(), obstacle.get());
          }
          if (file.archived()) {
            archived.add(file.location());
          }
          if (!deletes) {
            chosen.add(
                new SourceFile(
                    file.location(),
                    file.size(),
                    file.modifiedMillis(),
                    Locations.trimmed(partition.location()),
                    partition.values(),
                    layout,
                    0,
                    rows));
          }
        }
      }
      return new FolderListing(chosen, archived, List.of(), null, null);
    }

    private Optional<String> obstacle(AcidFolder folder, StoredFile file, @Nullable AcidRows rows) {
      String cause = null;
      if (file.name().endsWith("_flush_length")) {
        cause = "a streaming writer has not closed its file";
      } else if (!source.table().fullAcid()) {
        // A compaction leaves aborted writes out, and nothing else can be left out of a plain file.
        boolean whole =
            skipped(folder).stream().allMatch(ids.aborted()::contains)
                && folder.kind() != AcidFolder.Kind.DELETE_DELTA;
        cause = whole ? null : "it holds writes that cannot be told apart in an insert-only table";
      } else if (rows != null && rows.deletes().size() > MOST_DELETE_FILES) {
        cause = "more than %s apply to it".formatted(Units.count(MOST_DELETE_FILES, "delete file"));
      } else if (rows != null && !rows.deletes().isEmpty() && bucket(file) < 0) {
        cause = "its name gives no bucket, so deleted rows cannot be found in it";
      }
      return Optional.ofNullable(cause);
    }

    private AcidRows rows(AcidFolder folder, StoredFile file) {
      int bucket = bucket(file);
      // Without declared buckets, Hive 3.0 wrote a delete event into any file.
      List<AcidRows.Part> deletes =
          read.keySet().stream()
              .filter(
                  other ->
                      other.kind() == AcidFolder.Kind.DELETE_DELTA
                          && other.last() >= folder.first())
              .flatMap(
                  other ->
                      in(other).stream()
                          .filter(
                              events ->
                                  !source.bucketed() || bucket < 0 || bucket(events) == bucket)
                          .map(
                              events ->
                                  new AcidRows.Part(
                                      events.location(), events.size(), skipped(other))))
              .sorted(Comparator.comparing(AcidRows.Part::location))
              .toList();
      List<AcidRows.Part> before =
          deletes.isEmpty()
              ? List.of()
              : in(folder).stream()
                  .takeWhile(other -> !other.equals(file))
                  .filter(other -> bucket(other) == bucket)
                  .map(other -> new AcidRows.Part(other.location(), other.size(), List.of()))
                  .toList();
      int packed = (1 << 29) | (Math.max(0, bucket) << 16) | Math.max(0, folder.statement());
      return new AcidRows(skipped(folder), deletes, before, folder.first(), packed);
    }

    private List<StoredFile> in(AcidFolder folder) {
      return files.getOrDefault(folder, List.of());
    }

    private List<Long> skipped(AcidFolder folder) {
      return read.getOrDefault(folder, List.of());
    }

    /** -1 if the name does not say. */
    private static int bucket(StoredFile file) {
      Matcher name = BUCKET.matcher(file.name());
      return name.matches()
          ? Integer.parseInt(Objects.requireNonNullElse(name.group(1), name.group(2)))
          : -1;
    }
  }
}
