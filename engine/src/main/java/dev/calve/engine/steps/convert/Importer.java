package dev.calve.engine.steps.convert;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.Units;
import dev.calve.core.check.CarriedProperties;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Waits;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.BuildRequest;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.Capture;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the jobs that make a verified build of a Hive table, each in an attempt of its own. */
public record Importer(
    SourceCatalog catalog,
    Storage storage,
    SparkJobs jobs,
    Clock clock,
    ProgressListener listener,
    long batchPartitions) {

  /** The findings about a listing as a whole. A later job's replace an earlier one's. */
  private static final Set<Code> OF_THE_LISTING =
      EnumSet.of(
          Code.UNREGISTERED_FOLDERS,
          Code.UNREGISTERED_PARTITIONS,
          Code.EMPTY_PARTITIONS,
          Code.SUBFOLDERS,
          Code.PARTITION_VALUE,
          Code.WRITER_ACTIVE);

  /**
   * Builds a table that is still Hive. A long import goes in batches, each of which a later run can
   * go on from.
   *
   * @param earlier a build to go on from, if it still fits
   */
  public Build fromHive(
      MigrationRecord record,
      Entry entry,
      @Nullable Build earlier,
      Options options,
      List<Finding> preflight) {

    Build base =
        Stream.concat(rejoined(record).stream(), Stream.ofNullable(earlier))
            .filter(build -> fits(build, entry, options))
            .findFirst()
            .orElse(null);
    long era = record.journal().state().era();
    String id = record.attempts().begin(base, true, era);
    Partitions partitions =
        Partitions.of(catalog, storage, Source.of(entry.table()))
            .checking(partition -> Preflight.requireApart(record.location(), partition.location()));
    Capture capture = capture(record, id, entry, partitions);
    int all = capture.partitions().size();
    long batch = Math.max(1, batchPartitions / Partitions.PAGE);
    for (String attempt = id; ; attempt = record.attempts().begin(base, true, era)) {
      // Each batch lists the earlier ones again, so batches double to keep the whole linear.
      int done = base == null ? 0 : base.pages();
      int pages = (int) Math.min(all, done + Math.max(batch, done));
      Build build =
          run(
              record,
              attempt,
              new BuildRequest(base, capture, pages, options, preflight),
              pages == all ? ConvertJob.Stage.WHOLE : ConvertJob.Stage.BATCH);
      if (pages == all) {
        return build;
      }
      record
          .journal()
          .converting("Imported %d of %d pages of partitions.".formatted(pages, all), build.id());
      base = build;
    }
  }

  /** Builds what Hive's writers have changed since the entry became Iceberg. */
  public Build late(
      MigrationRecord record,
      Build base,
      Partitions partitions,
      Options options,
      ConvertJob.Stage stage) {
    String id = record.attempts().begin(base, false, 0);
    Capture capture = capture(record, id, base.capture().entry(), partitions);
    return run(
        record,
        id,
        new BuildRequest(
            base, capture, capture.partitions().size(), base.continuing(options), List.of()),
        stage);
  }

  private Capture capture(MigrationRecord record, String id, Entry entry, Partitions partitions) {
    return discarding(
        record,
        id,
        () ->
            partitions.capture(
                storage, record.attempts().partitionsFolder(id), entry, clock.instant()));
  }

  /** The build of a job that was running on the cluster when the last coordinator died. */
  private Optional<Build> rejoined(MigrationRecord record) {
    for (String id : jobs.leftRunning()) {
      Optional<Build> build =
          record
              .attempts()
              .request(id)
              .flatMap(
                  request ->
                      jobs.rejoin(id, ConvertJob.Result.class, listener)
                          .filter(result -> result.staged() != null)
                          .map(result -> finish(record, id, request, result)));
      if (build.isPresent()) {
        return build;
      }
    }
    return Optional.empty();
  }

  private Build run(
      MigrationRecord record, String id, BuildRequest request, ConvertJob.Stage stage) {
    Capture capture = request.capture();
    Build base = request.base();
    Map<String, String> properties = new TreeMap<>(CarriedProperties.of(capture.source()));
    properties
        .keySet()
        .removeAll(
            Set.of(
                CalveProperties.CUTOVER,
                CalveProperties.FINALIZED,
                CalveProperties.SNAPSHOT_OF,
                Pointer.TARGET,
                Pointer.IN_TRANSIT));
    properties.put(CalveProperties.RECORD, record.location().records());
    properties.put(CalveProperties.BUILD, id);
    ConvertJob job =
        new ConvertJob(
            capture.entry().table(),
            capture.partitions().subList(0, request.pages()),
            request.options(),
            catalog.readByAthena(),
            record.attempts().output(id, properties),
            base == null ? null : base.staged(),
            stage);
    Plan known = base == null ? Plan.NONE : base.plan();
    Workload workload = new Workload(capture.partitionCount(), known.files(), known.bytes());
    return discarding(
        record,
        id,
        () -> {
          if (jobs.detached()) {
            record.attempts().note(id, request);
          }
          return finish(record, id, request, jobs.run(id, job, workload, listener));
        });
  }

  private static Build finish(
      MigrationRecord record, String id, BuildRequest request, ConvertJob.Result result) {
    List<Finding> findings =
        Stream.concat(request.preflight().stream(), result.findings().stream()).toList();
    if (result.staged() == null || result.evidence() == null) {
      throw new BlockedException(Finding.accepting(findings, Set.of()), result.plan(), null);
    }
    Build base = request.base();
    Build build =
        new Build(
            id,
            base == null ? null : base.id(),
            request.capture(),
            request.pages(),
            request.options(),
            result.staged(),
            base == null ? result.plan() : result.plan().after(base.plan()),
            base == null ? findings : joined(base.findings(), findings),
            base == null ? result.evidence() : result.evidence().after(base.evidence()),
            "%s added and %d removed"
                .formatted(Units.count(result.filesAdded(), "file"), result.filesRemoved()));
    record.attempts().finish(build);
    return build;
  }

  /** Nothing refers to an attempt before it has finished, so its files can go when it fails. */
  private static <T> T discarding(MigrationRecord record, String id, Supplier<T> steps) {
    try {
      return steps.get();
    } catch (RuntimeException failure) {
      try {
        Waits.evenIfCancelled(() -> record.attempts().discard(id));
      } catch (RuntimeException also) {
        failure.addSuppressed(also);
      }
      throw failure;
    }
  }

  private static List<Finding> joined(List<Finding> earlier, List<Finding> later) {
    Set<Code> replaced = EnumSet.copyOf(OF_THE_LISTING);
    later.forEach(finding -> replaced.add(finding.code()));
    return Stream.concat(
            earlier.stream().filter(finding -> !replaced.contains(finding.code())), later.stream())
        .toList();
  }

  /**
   * Whether a build's files would be read just the same now, and were checked as closely as is
   * asked.
   */
  private boolean fits(Build build, Entry entry, Options options) {
    Options used = build.options();
    boolean sameValues =
        used.timestamps() == options.timestamps()
            && Objects.equals(used.sourceZone(), options.sourceZone())
            && (used.calendar() == options.calendar() || used.calendar() == Calendar.AUTO);
    boolean checked = used.verify() == VerifyLevel.FULL || options.verify() == VerifyLevel.SAMPLE;
    return sameValues
        && (used.rewriteAll() || !options.rewriteAll())
        && checked
        && readsAlike(build, entry)
        && storage.stat(build.staged().metadata()).isPresent();
  }

  private static boolean readsAlike(Build build, Entry entry) {
    if (build.capture().entry().version().equals(entry.version())) {
      return true;
    }
    Source then = build.capture().source();
    Source now = Source.of(entry.table());
    int kept = then.columns().size();
    boolean appended =
        now.columns().size() > kept
            && now.columns().subList(0, kept).equals(then.columns())
            && !build.staged().spareColumns();
    return appended
        && then.partitionColumns().equals(now.partitionColumns())
        && then.format() == now.format()
        && then.table().transactional() == now.table().transactional()
        && then.symlinks() == now.symlinks()
        && then.defaults().equals(now.defaults())
        && then.table().layout().serdeProperties().equals(now.table().layout().serdeProperties())
        && ReaderSettings.unknown(then).equals(ReaderSettings.unknown(now))
        && ReaderSettings.obeyed().stream()
            .allMatch(key -> then.setting(key).equals(now.setting(key)));
  }
}
