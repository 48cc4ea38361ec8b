package dev.calve.engine.convert;

import dev.calve.catalog.Entry;
import dev.calve.core.Units;
import dev.calve.core.check.CarriedProperties;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.engine.Blocked;
import dev.calve.engine.Waits;
import dev.calve.engine.Work;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Capture;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.Order;
import dev.calve.engine.runner.Workload;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the jobs that make a verified build of a Hive table, each in an attempt of its own. */
public final class Importer {
  private static final String PARTITIONS_PER_BATCH = "calve.import.batch-partitions";

  /**
   * What a job says of the listing as a whole, so that a later job's word replaces an earlier
   * one's.
   */
  private static final Set<Code> OF_THE_LISTING =
      EnumSet.of(
          Code.UNREGISTERED_FOLDERS,
          Code.UNREGISTERED_PARTITIONS,
          Code.EMPTY_PARTITIONS,
          Code.SUBFOLDERS,
          Code.PARTITION_VALUE,
          Code.WRITER_ACTIVE);

  private final Work work;
  private final MigrationRecord record;

  public Importer(Work work, MigrationRecord record) {
    this.work = work;
    this.record = record;
  }

  /**
   * Builds a table that is still Hive. A long import goes in batches, each of which a later run can
   * go on from.
   *
   * @param earlier a build to go on from, if it still fits
   */
  public Build fromHive(
      Entry entry, @Nullable Build earlier, Options options, List<Finding> preflight) {

    Build base =
        Stream.concat(rejoined().stream(), Stream.ofNullable(earlier))
            .filter(build -> fits(build, entry, options))
            .findFirst()
            .orElse(null);
    long era = record.journal().standing().era();
    String id = record.attempts().begin(base, true, era);
    Partitions partitions = Partitions.of(work.catalog(), work.storage(), Source.of(entry.table()));
    Capture capture =
        discarding(
            id,
            () ->
                Captures.take(
                    work.storage(),
                    entry,
                    partitions,
                    record.attempts().partitionsFolder(id),
                    partition -> Preflight.requireApart(record.home(), partition.location())));
    int all = capture.partitions().size();
    long batch = Math.max(1, work.number(PARTITIONS_PER_BATCH, 20_000) / Partitions.PAGE);
    for (String attempt = id; ; attempt = record.attempts().begin(base, true, era)) {
      // Each batch lists the earlier ones again, so batches double to keep the whole linear.
      int done = base == null ? 0 : base.pages();
      int pages = (int) Math.min(all, done + Math.max(batch, done));
      Build build = run(attempt, new Order(base, capture, pages, options, preflight), false);
      if (pages == all) {
        return build;
      }
      record
          .journal()
          .add(
              Phase.CONVERTING,
              "Imported %d of %d pages of partitions.".formatted(pages, all),
              standing -> standing.resumingFrom(build.id()));
      base = build;
    }
  }

  /** Builds what Hive's writers have changed since the entry became Iceberg. */
  public Build late(Build base, Partitions partitions, boolean fixedMapping) {
    String id = record.attempts().begin(base, false, 0);
    Capture capture =
        discarding(
            id,
            () ->
                Captures.take(
                    work.storage(),
                    base.capture().entry(),
                    partitions,
                    record.attempts().partitionsFolder(id),
                    partition -> {}));
    return run(
        id,
        new Order(
            base,
            capture,
            capture.partitions().size(),
            continuing(base.options(), work.options()),
            List.of()),
        fixedMapping);
  }

  /** A request may allow and check more than the first did, but values keep their meaning. */
  public static Options continuing(Options first, Options now) {
    return new Options(
        first.allowRewrite() || now.allowRewrite(),
        first.verify() == VerifyLevel.FULL ? VerifyLevel.FULL : now.verify(),
        Stream.concat(first.accept().stream(), now.accept().stream()).collect(Collectors.toSet()),
        first.timestamps(),
        first.sourceZone(),
        first.calendar() == Calendar.AUTO ? now.calendar() : first.calendar(),
        first.root());
  }

  /** The build of a job that was running on the cluster when the last coordinator died. */
  private Optional<Build> rejoined() {
    for (String id : work.jobs().leftRunning()) {
      Optional<Build> build =
          record
              .attempts()
              .order(id)
              .flatMap(
                  order ->
                      work.jobs()
                          .rejoin(id, ConvertJob.Result.class, work.observer())
                          .filter(result -> result.mirror() != null)
                          .map(result -> finish(id, order, result)));
      if (build.isPresent()) {
        return build;
      }
    }
    return Optional.empty();
  }

  private Build run(String id, Order order, boolean fixedMapping) {
    Capture capture = order.capture();
    Build base = order.base();
    Map<String, String> properties = new TreeMap<>(CarriedProperties.of(capture.source()));
    properties.keySet().removeAll(Set.of(Marks.CUTOVER, Marks.FINALIZED, Marks.SNAPSHOT_OF));
    properties.put(Marks.RECORD, record.home().records());
    properties.put(Marks.BUILD, id);
    ConvertJob job =
        new ConvertJob(
            capture.entry().table(),
            capture.partitions().subList(0, order.pages()),
            order.options(),
            work.declaredTypesRule(),
            record.attempts().output(id, properties),
            base == null ? null : base.mirror(),
            fixedMapping,
            order.pages() < capture.partitions().size());
    Plan known = base == null ? Plan.NONE : base.plan();
    Workload workload = new Workload(capture.partitionCount(), known.files(), known.bytes());
    return discarding(
        id,
        () -> {
          if (work.jobs().detached()) {
            record.attempts().note(id, order);
          }
          return finish(id, order, work.jobs().run(id, job, workload, work.observer()));
        });
  }

  private Build finish(String id, Order order, ConvertJob.Result result) {
    List<Finding> findings =
        Stream.concat(order.preflight().stream(), result.findings().stream()).toList();
    if (result.mirror() == null || result.evidence() == null) {
      throw new Blocked(Finding.accepting(findings, Set.of()), result.plan());
    }
    Build base = order.base();
    Build build =
        new Build(
            id,
            base == null ? null : base.id(),
            order.capture(),
            order.pages(),
            order.options(),
            result.mirror(),
            base == null ? result.plan() : result.plan().after(base.plan()),
            base == null ? findings : joined(base.findings(), findings),
            base == null ? result.evidence() : result.evidence().after(base.evidence()),
            "%s added and %d removed"
                .formatted(Units.count(result.filesAdded(), "file"), result.filesRemoved()));
    record.attempts().finish(build);
    return build;
  }

  /** Nothing refers to an attempt before it has finished, so its files can go when it fails. */
  private <T> T discarding(String id, Supplier<T> steps) {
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
        && checked
        && readsAlike(build, entry)
        && work.storage().stat(build.mirror().metadata()).isPresent();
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
            && !build.mirror().spareColumns();
    return appended
        && then.partitionColumns().equals(now.partitionColumns())
        && then.format() == now.format()
        && settings(then).equals(settings(now));
  }

  private static Map<String, String> settings(Source source) {
    Map<String, String> settings = new HashMap<>(source.table().properties());
    settings.keySet().removeIf(key -> !key.matches("(parquet|orc|avro|serialization|skip)\\..*"));
    return settings;
  }
}
