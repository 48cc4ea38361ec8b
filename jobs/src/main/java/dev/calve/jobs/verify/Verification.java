package dev.calve.jobs.verify;

import dev.calve.core.finding.Code;
import dev.calve.core.job.Mirror;
import dev.calve.core.status.Evidence;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.Site;
import dev.calve.jobs.Tally;
import dev.calve.jobs.Trouble;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.spread.Spread;
import dev.calve.jobs.spread.Tasks;
import dev.calve.jobs.verify.FileCheck.Claim;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Checks written metadata against an inventory of the source: every file and row is accounted for,
 * and content is compared for files of every shape, or for all.
 */
public final class Verification {
  private static final int SAMPLES_PER_SHAPE = 2;
  private static final int FILES_PER_TASK = 20_000;
  private static final int COMPARED_PER_TASK = 100;

  /**
   * What a verification found.
   *
   * @param misread the shapes whose referenced files Iceberg misread, which a rewrite would mend
   */
  public record Outcome(
      long files, long rows, Compared compared, Tally faults, Map<String, Trouble> misread)
      implements Serializable {
    static final Outcome NOTHING = new Outcome(0, 0, Compared.NOTHING, new Tally(), Map.of());

    static Outcome fault(Code code, String location, String cause) {
      Tally faults = new Tally();
      faults.add(code, Tally.Group.of(location, 0, cause));
      return new Outcome(0, 0, Compared.NOTHING, faults, Map.of());
    }

    Outcome plus(Outcome other) {
      Map<String, Trouble> both = new HashMap<>(misread);
      both.putAll(other.misread);
      return new Outcome(
          files + other.files,
          rows + other.rows,
          compared.plus(other.compared),
          faults.plus(other.faults),
          both);
    }

    public boolean passed() {
      return faults.groups().isEmpty();
    }
  }

  /** What a verification is asked to look at. */
  public enum Scope {
    /** The files that the job just inspected. */
    NEW_FILES,
    /** All of them, and whether each is still there. */
    ALL_FILES;

    boolean covers(InventoryEntry entry) {
      return this == ALL_FILES || entry.fresh();
    }
  }

  private record Sample(UUID identity, String target) implements Serializable {}

  private final Tasks tasks;
  private final Conversion conversion;
  private long shapes;

  public Verification(Tasks tasks, Conversion conversion) {
    this.tasks = tasks;
    this.conversion = conversion;
  }

  public Outcome run(Mirror mirror, Scope scope) {
    Site site = conversion.site();
    TableMetadata metadata = TableMetadataParser.read(site.storage().io(), mirror.metadata());
    Snapshot snapshot = metadata.snapshot(mirror.snapshotId());
    TargetSchema target = conversion.target();
    if (snapshot == null
        || !metadata.schema().asStruct().equals(target.schema().asStruct())
        || !metadata.spec().compatibleWith(target.spec())
        || !snapshot.deleteManifests(site.storage().io()).isEmpty()) {
      return Outcome.fault(
          Code.VERIFICATION_FAILED,
          mirror.metadata(),
          "its snapshot, schema or partitioning is not the one that was planned");
    }
    IcebergReader reader =
        new IcebergReader(
            site,
            metadata.schema(),
            metadata.spec(),
            NameMappingParser.fromJson(
                metadata.property(TableProperties.DEFAULT_NAME_MAPPING, "[]")));
    Spread<InventoryEntry> inventory =
        tasks
            .each(mirror.inventory())
            .flatMap(page -> InventoryPages.read(site.storage(), page).iterator());
    FileCheck check = new FileCheck(conversion, reader, samples(inventory, scope), scope);

    List<ManifestFile> manifests = snapshot.dataManifests(site.storage().io());
    long listed =
        manifests.stream()
            .mapToLong(
                manifest -> (long) manifest.addedFilesCount() + manifest.existingFilesCount())
            .sum();
    Spread<Claim> files =
        tasks.each(manifests).flatMap(manifest -> entries(check, manifest).iterator());
    Tasks.Counter done = tasks.step("verifying", listed);
    return inventory
        .map(entry -> new Claim(entry, null))
        .union(files)
        .grouped(
            Claim::key,
            check.full()
                ? tasks.partsFor(listed, 1, COMPARED_PER_TASK)
                : tasks.partsFor(listed, 2, FILES_PER_TASK))
        .sum(byFile -> checkAll(check, byFile, done), Outcome.NOTHING, Outcome::plus);
  }

  private static Outcome checkAll(
      FileCheck check, Iterator<List<Claim>> byFile, Tasks.Counter done) {
    PartitionValues values = check.conversion().partitionValues();
    Map<List<String>, List<@Nullable Object>> partitions = new HashMap<>();
    Outcome sum = Outcome.NOTHING;
    while (byFile.hasNext()) {
      sum =
          sum.plus(
              check.check(
                  byFile.next(),
                  texts ->
                      partitions.computeIfAbsent(
                          texts, absent -> Listed.values(values.tuple(texts)))));
      done.add(1);
    }
    return sum;
  }

  public Evidence evidence(Outcome outcome, long partitions) {
    Compared compared = outcome.compared();
    return new Evidence(
        conversion.options().verify(),
        Instant.now(),
        partitions,
        outcome.files(),
        outcome.rows(),
        shapes,
        compared.files(),
        compared.rows(),
        compared.filteredReads(),
        HexFormat.of().toHexDigits(compared.checksum()));
  }

  /**
   * Identities are hashes, so the least of each shape are a fair sample, and the same in every run.
   */
  private Set<String> samples(Spread<InventoryEntry> inventory, Scope scope) {
    Map<String, List<Sample>> byShape =
        inventory.<Map<String, List<Sample>>>sum(
            entries -> {
              Map<String, List<Sample>> least = new HashMap<>();
              entries.forEachRemaining(
                  entry -> {
                    if (entry.target() != null && scope.covers(entry)) {
                      least.merge(
                          entry.shape() + entry.rewritten(),
                          List.of(new Sample(entry.file().identity(), entry.target())),
                          Verification::least);
                    }
                  });
              return least;
            },
            Map.of(),
            (one, other) -> {
              Map<String, List<Sample>> both = new HashMap<>(one);
              other.forEach((shape, samples) -> both.merge(shape, samples, Verification::least));
              return both;
            });
    shapes = byShape.size();
    return byShape.values().stream()
        .flatMap(List::stream)
        .map(Sample::target)
        .collect(Collectors.toSet());
  }

  private static List<Sample> least(List<Sample> one, List<Sample> other) {
    return Stream.concat(one.stream(), other.stream())
        .sorted(Comparator.comparing(Sample::identity))
        .limit(SAMPLES_PER_SHAPE)
        .toList();
  }

  private static List<Claim> entries(FileCheck check, ManifestFile manifest) throws IOException {
    PartitionSpec spec = check.reader().spec();
    List<Claim> files = new ArrayList<>();
    try (ManifestReader<DataFile> entries =
        ManifestFiles.read(
            manifest, check.conversion().storage().io(), Map.of(spec.specId(), spec))) {
      entries.forEach(
          file ->
              files.add(
                  new Claim(
                      null,
                      Listed.of(file, check.full() || check.samples().contains(file.location())))));
    }
    return files;
  }
}
