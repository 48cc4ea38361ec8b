package dev.calve.engine.cutover;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Entry;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.Mirror;
import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.convert.Importer;
import dev.calve.engine.listing.Drift;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.snapshot.Shadow;
import dev.calve.engine.snapshot.Shadowing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Converts a Hive table under its own name: build aside, catch up, swap, catch up again. */
public final class Migration {
  /**
   * Catching up with appends stops after this, so that a writer that never pauses cannot starve the
   * swap.
   */
  private static final int ROUNDS_FOR_APPENDS = 2;

  private static final int ROUNDS_FOR_DELETES = 8;

  private final Work work;
  private final Entry entry;
  private final MigrationRecord record;
  private final Importer importer;

  public Migration(Work work, Entry entry, MigrationRecord record) {
    this.work = work;
    this.entry = entry;
    this.record = record;
    this.importer = new Importer(work, record);
  }

  /**
   * Ends as {@link Completion#run} does. Throws {@link CommitFailedException} if the entry changed
   * meanwhile.
   */
  public Optional<Converted> run(List<Finding> preflight) {
    Optional<Shadow> shadow = Shadow.find(work, record);
    shadow.ifPresent(found -> found.requireUnwritten(work.options()));
    if (shadow.isPresent() && record.journal().standing().layout() != null) {
      return cutOverCopy(shadow.get(), preflight);
    }
    Build earlier = shadow.map(Shadow::build).or(record::resumable).orElse(null);
    Options options =
        shadow
            .map(found -> Importer.continuing(found.build().options(), work.options()))
            .orElse(work.options());
    record.journal().add(Phase.CONVERTING, "Began to convert.", UnaryOperator.identity());

    Build build = caughtUp(importer.fromHive(entry, earlier, options, preflight), preflight);
    shadow.ifPresent(found -> found.reloaded().requireUnwritten(work.options()));
    work.observer().beforeCommit();
    swap(
        work,
        record,
        entry,
        build,
        TableMetadataParser.read(work.storage().io(), build.mirror().metadata()));
    return new Completion(work, record).run();
  }

  /**
   * A snapshot in a new layout is a copy, so it is cut over itself, rather than the mirror that it
   * began as.
   */
  private Optional<Converted> cutOverCopy(Shadow shadow, List<Finding> preflight) {
    Source source = Source.of(entry.table());
    new WriterWait(work)
        .listingOnceQuiet(source, Partitions.of(work.catalog(), work.storage(), source));
    Shadowing shadowing = new Shadowing(work, entry, record);
    if (shadow.written()) {
      shadowing.reset(shadow, shadow.build());
    }
    shadowing.sync(shadow.reloaded(), preflight);
    Shadow current = shadow.reloaded();
    if (current.written()) {
      throw new CommitFailedException("The snapshot %s was written to.", current.name());
    }
    work.observer().beforeCommit();
    swap(work, record, entry, current.build(), current.metadata());
    return new Completion(work, record).run();
  }

  /** Marks metadata as a conversion's, and points the entry at it in one guarded update. */
  public static void swap(
      Work work, MigrationRecord record, Entry entry, Build build, TableMetadata metadata) {
    Map<String, String> marks =
        Map.of(Marks.RECORD, record.home().records(), Marks.CUTOVER, build.id());
    Map<String, String> properties = new HashMap<>(marks);
    if (work.catalog().kind() == Catalog.Kind.METASTORE) {
      // Keeps the storage handler, which is part of the fence, through Iceberg's commits.
      properties.put("engine.hive.enabled", "true");
    }
    String folder = record.attempts().output(build.id(), Map.of()).metadataFolder();
    String location =
        "%s/%05d-%s.metadata.json"
            .formatted(folder, metadata.previousFiles().size() + 1, UUID.randomUUID());
    TableMetadata.Builder marked = TableMetadata.buildFrom(metadata).setProperties(properties);
    if (!metadata.properties().containsKey(Marks.CUTOVER)) {
      marked.setRef(
          Mirror.TAG, SnapshotRef.tagBuilder(metadata.currentSnapshot().snapshotId()).build());
    }
    TableMetadata staged = marked.build();
    TableMetadataParser.overwrite(staged, work.storage().io().newOutputFile(location));
    work.catalog()
        .cutOver(
            entry,
            TableMetadata.buildFrom(staged).discardChanges().withMetadataLocation(location).build(),
            marks);
  }

  private Build caughtUp(Build first, List<Finding> preflight) {
    Source source = Source.of(entry.table());
    Partitions partitions = Partitions.of(work.catalog(), work.storage(), source);
    WriterWait writers = new WriterWait(work);
    Build build = first;
    for (int round = 1; ; round++) {
      String id = build.id();
      record
          .journal()
          .add(
              Phase.CONVERTING,
              "Built and verified %s.".formatted(Units.count(build.plan().files(), "file")),
              standing -> standing.resumingFrom(id));
      if (writers.listingOnceQuiet(source, partitions).matches(build.mirror())) {
        return build;
      }
      // New files are taken in right after the swap. A deleted one would break readers meanwhile.
      if (round > ROUNDS_FOR_APPENDS
          && !Drift.of(work.storage(), source, partitions, build.mirror()).lostAny()) {
        return build;
      }
      if (round > ROUNDS_FOR_DELETES) {
        throw Blocked.by(
            Code.WRITER_ACTIVE,
            "A writer keeps replacing files faster than they can be verified.",
            "Ask again between two of its runs.");
      }
      build = importer.fromHive(entry, build, build.options(), preflight);
    }
  }
}
