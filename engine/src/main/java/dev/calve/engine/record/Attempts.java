package dev.calve.engine.record;

import dev.calve.core.CalveException;
import dev.calve.core.job.ConvertJob;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.Documents;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attempts to build a table. Each has folders of its own, so that two coordinators never write
 * to the same place.
 */
public final class Attempts {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /**
   * What an attempt began from: a Hive entry before the conversion numbered {@code era + 1}, or a
   * build that the Iceberg table had taken in.
   */
  private record Origin(@Nullable String parent, boolean beforeCutover, long era) {}

  private final Storage storage;
  private final RecordLocation location;

  /** A build never changes, so it is read once. */
  private final Map<String, Build> builds = new ConcurrentHashMap<>();

  public Attempts(Storage storage, RecordLocation location) {
    this.storage = storage;
    this.location = location;
  }

  public static String newId() {
    return STAMP.format(Instant.now()) + "-" + UUID.randomUUID().toString().substring(0, 8);
  }

  public String begin(@Nullable Build parent, boolean beforeCutover, long era) {
    String id = newId();
    Documents.write(
        storage,
        folder(id) + "/origin.json",
        new Origin(parent == null ? null : parent.id(), beforeCutover, era));
    return id;
  }

  /** The journal's era when a build of a Hive table began. */
  public long era(Build build) {
    return Documents.read(storage, folder(build.id()) + "/origin.json", Origin.class).era();
  }

  public String partitionsFolder(String id) {
    return folder(id) + "/partitions";
  }

  public ConvertJob.Output output(String id, Map<String, String> properties) {
    return new ConvertJob.Output(
        location.iceberg(),
        location.iceberg() + "/metadata/" + id,
        location.iceberg() + "/data/" + id,
        folder(id) + "/inventory",
        properties);
  }

  public void note(String id, BuildRequest request) {
    Documents.write(storage, folder(id) + "/order.json", request);
  }

  public Optional<BuildRequest> request(String id) {
    String file = folder(id) + "/order.json";
    return storage.stat(file).map(present -> Documents.read(storage, file, BuildRequest.class));
  }

  public void finish(Build build) {
    Documents.write(storage, folder(build.id()) + "/build.json", build);
    builds.put(build.id(), build);
  }

  public Optional<Build> find(String id) {
    return storage.stat(folder(id) + "/build.json").map(present -> build(id));
  }

  public Build build(String id) {
    return builds.computeIfAbsent(
        id, absent -> Documents.read(storage, folder(id) + "/build.json", Build.class));
  }

  /** The build that a property of the Iceberg table names. */
  public Build named(String property, Map<String, String> properties) {
    return build(
        Optional.ofNullable(properties.get(property))
            .orElseThrow(
                () ->
                    CalveException.failed(
                        "The table's property %s was removed. Set it back to its value in an earlier metadata file."
                            .formatted(property))));
  }

  public void discard(String id) {
    ConvertJob.Output output = output(id, Map.of());
    Stream.of(output.metadataFolder(), output.dataFolder(), folder(id)).forEach(storage::delete);
  }

  /**
   * Notes that a sync has replaced a build, and deletes the pages of the one that was replaced two
   * syncs earlier. The builds between serve readers who are a few commits behind. Never call it for
   * a build with which a table is or may be cut over.
   */
  public void replaced(Build build) {
    Documents.write(storage, folder(build.id()) + "/replaced.json", true);
    Optional.ofNullable(build.parent())
        .flatMap(this::find)
        .map(Build::parent)
        .map(this::folder)
        .filter(old -> storage.stat(old + "/replaced.json").isPresent())
        .ifPresent(
            old -> Stream.of(old + "/inventory", old + "/partitions").forEach(storage::delete));
  }

  /**
   * Deletes the attempts that can no longer commit: those that lost the race for this cut-over, and
   * those that began from a build which is no longer the table's last.
   *
   * @param live the last build of a table that is Iceberg now
   */
  public void discardAbandoned(String live) {
    List<StoredFile> all = storage.children(location.records() + "/attempts");
    if (all.size() < 2) {
      return;
    }
    Map<String, Origin> origins = new HashMap<>();
    for (StoredFile attempt : all) {
      if (storage.stat(attempt.location() + "/origin.json").isPresent()) {
        origins.put(
            attempt.name(),
            Documents.read(storage, attempt.location() + "/origin.json", Origin.class));
      }
    }
    Set<String> lineage = new HashSet<>();
    long era = -1;
    for (String id = live; id != null; ) {
      Origin origin = origins.get(id);
      if (origin == null) {
        return;
      }
      lineage.add(id);
      era = origin.beforeCutover() ? origin.era() : era;
      id = origin.parent();
    }
    for (Map.Entry<String, Origin> attempt : origins.entrySet()) {
      Origin origin = attempt.getValue();
      boolean overtaken =
          origin.beforeCutover()
              ? origin.era() == era
              : lineage.contains(origin.parent()) && !live.equals(origin.parent());
      if (overtaken && !lineage.contains(attempt.getKey())) {
        discard(attempt.getKey());
      }
    }
  }

  private String folder(String id) {
    if (!id.matches("[\\w-]+")) {
      throw CalveException.failed(
          "'%s' is not the name of a build in %s.".formatted(id, location.records()));
    }
    return location.records() + "/attempts/" + id;
  }
}
