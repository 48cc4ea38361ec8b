package dev.calve.jobs.verify;

import dev.calve.core.finding.Code;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.status.Evidence;
import dev.calve.jobs.inspect.Inspector;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.runtime.Execution;
import dev.calve.jobs.runtime.ParallelCollection;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.verify.FileCheck.Claim;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
      long files,
      long rows,
      Compared compared,
      ProblemCounts faults,
      Map<String, FileProblem> misread)
      implements Serializable {
    static final Outcome NOTHING =
        new Outcome(0, 0, Compared.NOTHING, new ProblemCounts(), Map.of());

    static Outcome fault(Code code, String location, String cause) {
      ProblemCounts faults = new ProblemCounts();
      faults.add(code, ProblemCounts.Group.of(location, 0, cause));
      return new Outcome(0, 0, Compared.NOTHING, faults, Map.of());
    }

    Outcome plus(Outcome other) {
      Map<String, FileProblem> both = new HashMap<>(misread);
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

  private final Execution execution;
  private final ConversionContext conversion;
  private long shapes;

  public Verification(Execution execution, ConversionContext conversion) {
    this.execution = execution;
    this.conversion = conversion;
  }

  public Outcome run(StagedMetadata staged, Scope scope) {
    WorkerEnvironment environment = conversion.environment();
    TableMetadata metadata =
        TableMetadataParser.read(environment.storage().io(), staged.metadata());
    Snapshot snapshot = metadata.snapshot(staged.snapshotId());
    TargetSchema target = conversion.target();
    if (snapshot == null
        || !metadata.schema().asStruct().equals(target.schema().asStruct())
        || !metadata.spec().compatibleWith(target.spec())
        || !snapshot.deleteManifests(environment.storage().io()).isEmpty()) {
      return Outcome.fault(
          Code.VERIFICATION_FAILED,
          staged.metadata(),
          "its snapshot, schema or partitioning is not the one that was planned");
    }
    IcebergReader reader =
        new IcebergReader(
            environment,
            metadata.schema(),
            metadata.spec(),
            NameMappingParser.fromJson(
                metadata.property(TableProperties.DEFAULT_NAME_MAPPING, "[]")));
    ParallelCollection<InventoryEntry> inventory =
        execution
            .each(staged.inventory())
            .flatMap(page -> InventoryPages.read(environment.storage(), page).iterator());
    FileCheck check = new FileCheck(conversion, reader, samples(inventory, scope), scope);

    List<ManifestFile> manifests = snapshot.dataManifests(environment.storage().io());
    long listed =
        manifests.stream()
            .mapToLong(
                manifest -> (long) manifest.addedFilesCount() + manifest.existingFilesCount())
            .sum();
    ParallelCollection<Claim> files =
        execution.each(manifests).flatMap(manifest -> entries(check, manifest).iterator());
    Execution.Counter done = execution.step("verifying", listed);
    return inventory
        .map(entry -> new Claim(entry, null))
        .union(files)
        .grouped(
            Claim::key,
            check.full()
                ? execution.partsFor(listed, 1, COMPARED_PER_TASK)
                : execution.partsFor(listed, 2, FILES_PER_TASK))
        .sum(byFile -> checkAll(check, byFile, done), Outcome.NOTHING, Outcome::plus);
  }

  private static Outcome checkAll(
      FileCheck check, Iterator<List<Claim>> byFile, Execution.Counter done) {
    PartitionValues values = check.conversion().partitionValues();
    Map<List<String>, List<@Nullable Object>> partitions = new HashMap<>();
    Inspector inspector = new Inspector(check.conversion(), code -> true);
    Outcome sum = Outcome.NOTHING;
    while (byFile.hasNext()) {
      sum =
          sum.plus(
              check.check(
                  byFile.next(),
                  inspector,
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
        HexFormat.of().toHexDigits(compared.checksum()),
        compared.readers().stream().sorted().toList());
  }

  /**
   * Identities are hashes, so the least of each shape are a fair sample, and the same in every run.
   */
  private Set<String> samples(ParallelCollection<InventoryEntry> inventory, Scope scope) {
    Map<String, List<Sample>> byShape =
        inventory.<Map<String, List<Sample>>>sum(
            entries -> {
              Map<String, List<Sample>> least = new HashMap<>();
              entries.forEachRemaining(
                  entry -> {
                    // A file without rows has a shape only where it has no footer to say so.
                    if (!entry.shape().isEmpty() && scope.covers(entry)) {
                      least.merge(
                          entry.shape() + (entry.target() == null ? "empty" : entry.sameBytes()),
                          List.of(
                              new Sample(
                                  entry.file().identity(),
                                  Objects.requireNonNullElse(
                                      entry.target(), entry.file().location()))),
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
    Set<String> targets = new HashSet<>();
    return Stream.concat(one.stream(), other.stream())
        .sorted(Comparator.comparing(Sample::identity))
        .filter(sample -> targets.add(sample.target()))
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
                      Listed.of(
                          file,
                          check.full()
                              || check.scope() == Scope.ALL_FILES
                              || check.samples().contains(file.location())))));
    }
    return files;
  }
}
