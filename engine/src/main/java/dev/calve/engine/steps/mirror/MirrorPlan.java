package dev.calve.engine.steps.mirror;

import dev.calve.core.Json;
import dev.calve.core.table.Partition;
import dev.calve.engine.observe.HiveKeys;
import dev.calve.engine.observe.KeyBounds;
import dev.calve.engine.observe.MirrorTable;
import dev.calve.engine.record.MirrorFiles;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;

/**
 * Which data files a run must read. Each partition of the mirror carries a digest of the data and
 * delete files that can have rows of it, and is written again when that changes. So a run needs no
 * earlier snapshot, and goes on from wherever another broke off.
 */
final class MirrorPlan {
  static final String DIGEST = "calve.mirror.digest";

  /** The live data files whose keys have the same bounds. */
  private static final class Group {
    final KeyBounds bounds;
    final List<String> files = new ArrayList<>();
    final List<UUID> identities = new ArrayList<>();
    long bytes;
    UUID digest = new UUID(0, 0);

    Group(KeyBounds bounds) {
      this.bounds = bounds;
    }
  }

  private final HiveKeys keys;
  private final String schema;
  private final Map<KeyBounds, Group> groups = new HashMap<>();

  /** Those that can have rows of several partitions. */
  private final List<Group> spanning;

  private final Set<Group> read = new HashSet<>();
  private final Map<List<String>, Partition> kept = new LinkedHashMap<>();
  private final List<Partition> outdated = new ArrayList<>();

  MirrorPlan(
      Storage storage,
      HiveKeys keys,
      List<Partition> registered,
      Optional<MirrorFiles.Covered> covered) {
    this.keys = keys;
    this.schema = MirrorTable.schema(keys.table());
    keys.eachFile(
        storage,
        (task, bounds) -> {
          Group group = groups.computeIfAbsent(bounds, Group::new);
          group.files.add(task.file().location());
          group.identities.add(identity(task));
          group.bytes += task.file().fileSizeInBytes();
        });
    groups.values().forEach(group -> group.digest = digest(group.identities.stream()));
    spanning = groups.values().stream().filter(group -> !group.bounds.single()).toList();

    Set<KeyBounds> known = new HashSet<>();
    for (Partition partition : registered) {
      Optional<KeyBounds> bounds = keys.parse(partition.values());
      bounds.ifPresent(known::add);
      if (bounds
          .filter(found -> digestOf(found).equals(partition.properties().get(DIGEST)))
          .isPresent()) {
        kept.put(partition.values(), partition);
      } else {
        outdated.add(partition);
        bounds.ifPresent(found -> overlapping(found).forEach(read::add));
      }
    }
    // Other files can hold partitions that the mirror lacks, unless a run has read them and no
    // partition was dropped since.
    Set<UUID> seen =
        covered
            .filter(last -> last.partitions().equals(valuesOf(registered)))
            .map(MirrorFiles.Covered::groups)
            .orElse(Set.of());
    for (Group group : groups.values()) {
      if (!seen.contains(group.digest)
          && !(group.bounds.single() && known.contains(group.bounds))) {
        overlapping(group.bounds).forEach(read::add);
      }
    }
  }

  /** A Hive writer can replace a source file under its name, and a sync then adds it anew. */
  private static UUID identity(FileScanTask task) {
    return digest(
        Stream.concat(
            Stream.of(task.file().location() + "#" + task.file().dataSequenceNumber()),
            task.deletes().stream()
                .map(deletes -> deletes.location() + "@" + deletes.contentOffset())));
  }

  private static UUID digest(Stream<?> parts) {
    return UUID.nameUUIDFromBytes(Json.bytes(parts.map(Object::toString).sorted().toList()));
  }

  private static UUID valuesOf(List<Partition> partitions) {
    return digest(partitions.stream().map(partition -> Json.text(partition.values())));
  }

  private Stream<Group> overlapping(KeyBounds bounds) {
    return bounds.single()
        ? Stream.concat(
            Stream.ofNullable(groups.get(bounds)),
            spanning.stream().filter(group -> group.bounds.overlaps(bounds)))
        : groups.values().stream().filter(group -> group.bounds.overlaps(bounds));
  }

  private String digestOf(KeyBounds bounds) {
    return digest(Stream.concat(Stream.of(schema), overlapping(bounds).map(group -> group.digest)))
        .toString();
  }

  List<String> files() {
    return read.stream().flatMap(group -> group.files.stream()).toList();
  }

  long bytes() {
    return read.stream().mapToLong(group -> group.bytes).sum();
  }

  /** The registered partitions that stay as they are. */
  Map<List<String>, Partition> kept() {
    return kept;
  }

  /** Those that are replaced, or dropped if they have no rows left. */
  List<Partition> outdated() {
    return outdated;
  }

  /** The properties of a partition whose rows were all among the {@link #files}. */
  Map<String, String> propertiesOf(List<String> values) {
    return keys.parse(values)
        .filter(
            bounds ->
                overlapping(bounds).findAny().isPresent()
                    && overlapping(bounds).allMatch(read::contains))
        .map(bounds -> Map.of(DIGEST, digestOf(bounds)))
        .orElseThrow(
            () ->
                MirrorDefinition.refusal(
                    "The rows of partition %s lie outside the bounds that Iceberg's manifests give for their files."
                        .formatted(values)));
  }

  /** The same for a table without keys, even if it has no rows. */
  Map<String, String> propertiesOfAll() {
    return Map.of(DIGEST, digestOf(new KeyBounds(List.of())));
  }

  MirrorFiles.Covered covered(List<Partition> partitions) {
    return new MirrorFiles.Covered(
        groups.values().stream().map(group -> group.digest).collect(Collectors.toSet()),
        valuesOf(partitions));
  }
}
