package dev.calve.jobs.verify;

import dev.calve.core.finding.Code;
import dev.calve.core.job.Mirror;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Evidence;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.JobContext;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.Site;
import dev.calve.jobs.Tally;
import dev.calve.jobs.Trouble;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.verify.FileComparison.Depth;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.StructLikeWrapper;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import scala.Tuple2;

/**
 * Checks written metadata against an inventory of the source: every file and row is accounted for,
 * and content is compared for files of every shape, or for all.
 */
public final class Verification {
  private static final int SAMPLES_PER_SHAPE = 2;
  private static final int FILES_PER_TASK = 20_000;

  /**
   * What a verification found.
   *
   * @param misread the shapes whose referenced files Iceberg misread, which a rewrite would mend
   */
  public record Outcome(
      long files, long rows, Compared compared, Tally faults, Map<String, Trouble> misread)
      implements Serializable {
    static final Outcome NOTHING = new Outcome(0, 0, Compared.NOTHING, new Tally(), Map.of());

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
    ALL_FILES
  }

  private record Pair(List<InventoryEntry> sources, List<DataFile> files) implements Serializable {}

  private final JobContext job;
  private final Conversion conversion;
  private long shapes;

  public Verification(JobContext job, Conversion conversion) {
    this.job = job;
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
      return fault(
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
    JavaRDD<InventoryEntry> inventory = Inventory.read(job, mirror.inventory());
    Predicate<InventoryEntry> inScope =
        (Predicate<InventoryEntry> & Serializable)
            entry -> scope == Scope.ALL_FILES || entry.fresh();
    Set<UUID> samples =
        samples(inventory.filter(entry -> inScope.test(entry) && entry.target() != null));

    List<ManifestFile> manifests = snapshot.dataManifests(site.storage().io());
    long listed =
        manifests.stream()
            .mapToLong(
                manifest -> (long) manifest.addedFilesCount() + manifest.existingFilesCount())
            .sum();
    boolean full = conversion.options().verify() == VerifyLevel.FULL;
    int tasks = job.tasksFor(listed, full ? 100 : FILES_PER_TASK);
    JavaPairRDD<String, DataFile> files =
        job.distribute(manifests)
            .flatMapToPair(
                manifest ->
                    entries(reader, manifest).stream()
                        .map(file -> new Tuple2<>(file.location(), file))
                        .iterator());
    Checker checker = new Checker(conversion, reader, samples, inScope, scope == Scope.ALL_FILES);
    return inventory
        .mapToPair(
            entry ->
                new Tuple2<>(
                    Objects.requireNonNullElse(entry.target(), entry.file().identity().toString()),
                    entry))
        .cogroup(files, tasks)
        .map(group -> new Pair(list(group._2()._1()), list(group._2()._2())))
        .map(job.counting("verifying", listed, checker::check))
        .fold(Outcome.NOTHING, Outcome::plus);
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
  private Set<UUID> samples(JavaRDD<InventoryEntry> entries) {
    Function2<List<UUID>, List<UUID>, List<UUID>> least =
        (one, other) ->
            Stream.concat(one.stream(), other.stream()).sorted().limit(SAMPLES_PER_SHAPE).toList();
    Map<String, List<UUID>> byShape =
        entries
            .mapToPair(
                entry ->
                    new Tuple2<>(
                        entry.shape() + entry.rewritten(), List.of(entry.file().identity())))
            .reduceByKeyLocally(least);
    shapes = byShape.size();
    return byShape.values().stream().flatMap(List::stream).collect(Collectors.toSet());
  }

  private static List<DataFile> entries(IcebergReader reader, ManifestFile manifest)
      throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (ManifestReader<DataFile> entries =
        ManifestFiles.read(
            manifest,
            reader.site().storage().io(),
            Map.of(reader.spec().specId(), reader.spec()))) {
      entries.forEach(files::add);
    }
    return files;
  }

  private static <T> List<T> list(Iterable<T> items) {
    List<T> list = new ArrayList<>();
    items.forEach(list::add);
    return list;
  }

  private static Outcome fault(Code code, String location, String cause) {
    Tally faults = new Tally();
    faults.add(code, Tally.Group.of(location, 0, cause));
    return new Outcome(0, 0, Compared.NOTHING, faults, Map.of());
  }

  private record Checker(
      Conversion conversion,
      IcebergReader reader,
      Set<UUID> samples,
      Predicate<InventoryEntry> inScope,
      boolean restat)
      implements Serializable {

    Outcome check(Pair pair) {
      if (pair.sources().isEmpty()) {
        return fault(
            Code.VERIFICATION_FAILED,
            pair.files().get(0).location(),
            "the result has a file that the source lacks");
      }
      InventoryEntry entry = pair.sources().get(0);
      SourceFile source = entry.file();
      Optional<String> unaccounted = unaccounted(pair, entry);
      if (unaccounted.isPresent()) {
        return fault(Code.VERIFICATION_FAILED, source.location(), unaccounted.get());
      }
      Outcome counted = new Outcome(1, entry.rows(), Compared.NOTHING, new Tally(), Map.of());
      boolean sample = samples.contains(source.identity());
      boolean full = conversion.options().verify() == VerifyLevel.FULL;
      if (entry.target() == null || !inScope.test(entry) || !(sample || full)) {
        return counted;
      }
      Depth depth = !full ? Depth.SAMPLE : sample ? Depth.THOROUGH : Depth.EVERY_ROW;
      try {
        Compared compared =
            new FileComparison(conversion, reader)
                .compare(source, shape(source), pair.files().get(0), depth);
        return new Outcome(1, entry.rows(), compared, new Tally(), Map.of());
      } catch (Refusal refusal) {
        Trouble trouble = refusal.trouble();
        Outcome failed =
            fault(
                trouble.mendable() ? Code.VERIFICATION_FAILED : trouble.code(),
                source.location(),
                trouble.cause());
        return trouble.mendable() && !entry.rewritten()
            ? new Outcome(0, 0, Compared.NOTHING, failed.faults(), Map.of(entry.shape(), trouble))
            : failed;
      }
    }

    private Shape shape(SourceFile source) {
      try {
        return Footer.read(conversion, source).shape();
      } catch (IOException | RuntimeException e) {
        throw Trouble.reading(source, conversion.storage(), e).refusal();
      }
    }

    private Optional<String> unaccounted(Pair pair, InventoryEntry entry) {
      if (entry.target() == null) {
        return Optional.empty();
      }
      if (pair.files().size() != 1 || pair.sources().size() != 1) {
        return Optional.of(
            pair.files().isEmpty()
                ? "the result lacks this file"
                : "this file is listed more than once");
      }
      DataFile file = pair.files().get(0);
      StructLikeWrapper partition = StructLikeWrapper.forType(reader.spec().partitionType());
      if (!partition
          .copyFor(file.partition())
          .equals(
              partition.copyFor(conversion.partitionValues().tuple(entry.file().partition())))) {
        return Optional.of(
            "the result has it in partition %s, not in %s"
                .formatted(
                    reader.spec().partitionToPath(file.partition()), entry.file().partition()));
      }
      if (file.recordCount() != entry.rows()) {
        return Optional.of(
            "it has %d rows, but the manifest says %d".formatted(entry.rows(), file.recordCount()));
      }
      if (!entry.rewritten() && file.fileSizeInBytes() != entry.file().size()) {
        return Optional.of(
            "it has %d bytes, but the manifest says %d"
                .formatted(entry.file().size(), file.fileSizeInBytes()));
      }
      if (restat && !entry.file().unchanged(conversion.storage())) {
        return Optional.of("it has been changed or deleted since the conversion");
      }
      if (restat
          && entry.rewritten()
          && conversion
              .storage()
              .stat(file.location())
              .filter(copy -> copy.size() == file.fileSizeInBytes())
              .isEmpty()) {
        return Optional.of(
            "its rewritten copy " + file.location() + " has been changed or deleted");
      }
      return Optional.empty();
    }
  }
}
