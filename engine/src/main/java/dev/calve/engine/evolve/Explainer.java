package dev.calve.engine.evolve;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.explain.Explanation;
import dev.calve.core.explain.Query;
import dev.calve.core.job.ExplainJob;
import dev.calve.core.schema.Source;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.Waits;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Capture;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.runner.Workload;
import dev.calve.engine.snapshot.Shadow;
import dev.calve.storage.source.PartitionPages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Finds a table's Hive side and its Iceberg side, and has a job plan one query on both. */
public final class Explainer {
  private Explainer() {}

  public static TableStatus run(Work work, Entry entry, TableStatus status) {
    Query query = Objects.requireNonNullElse(work.request().query(), Query.ALL);
    query.select().forEach(ColumnPath::parse);
    Explanation explanation =
        entry.table().iceberg()
            ? ofIceberg(work, entry.table(), query)
            : ofHive(work, entry.table(), query);
    return status
        .withExplanation(explanation)
        .withSummary((gain(explanation) + " " + explanation.note()).strip());
  }

  private static Explanation ofIceberg(Work work, HiveTable table, Query query) {
    Optional<MigrationRecord> record =
        Marks.converted(table) ? MigrationRecord.of(work, table) : Optional.empty();
    if (record.isEmpty()) {
      String metadata = work.catalog().operations(table.name()).current().metadataFileLocation();
      return plan(
          work,
          new ExplainJob(null, List.of(), metadata, query),
          "calve did not convert this table, so it has no Hive side.");
    }
    Converted converted = Converted.load(work, record.get());
    Capture hive = converted.build().capture();
    return plan(
        work,
        new ExplainJob(
            hive.entry().table(),
            hive.partitions(),
            converted.metadata().metadataFileLocation(),
            query),
        "The Hive side has the partitions of %s, and none of Iceberg's writes."
            .formatted(Instant.ofEpochSecond(hive.at().getEpochSecond())));
  }

  private static Explanation ofHive(Work work, HiveTable table, Query query) {
    Source source = Source.of(table);
    if (table.view() || source.location().isEmpty()) {
      throw CalveException.usage("%s has no files of its own to scan.".formatted(table.name()));
    }
    Optional<Shadow> snapshot =
        MigrationRecord.of(work, table).flatMap(record -> Shadow.find(work, record));
    String scratch = work.jobs().scratchFolder();
    try {
      List<String> pages = new ArrayList<>();
      Partitions.of(work.catalog(), work.storage(), source)
          .pages(page -> pages.add(PartitionPages.write(work.storage(), scratch, page)));
      return plan(
          work,
          new ExplainJob(
              table,
              pages,
              snapshot.map(found -> found.metadata().metadataFileLocation()).orElse(null),
              query),
          snapshot
              .map(found -> "The Iceberg side is the snapshot " + found.name() + ".")
              .orElse("For an Iceberg side, run calve snapshot or calve migrate."));
    } finally {
      Waits.evenIfCancelled(() -> work.storage().delete(scratch));
    }
  }

  private static Explanation plan(Work work, ExplainJob job, String note) {
    ExplainJob.Result result = work.run(job, Workload.UNKNOWN);
    Explanation found = result.explanation();
    if (found == null) {
      throw CalveException.usage(requireNonNull(result.mistake()));
    }
    return new Explanation(
        found.query(),
        found.hive(),
        found.iceberg(),
        Objects.requireNonNullElse(found.note(), note));
  }

  private static String gain(Explanation explanation) {
    Explanation.Scan hive = explanation.hive();
    Explanation.Scan iceberg = explanation.iceberg();
    return hive == null || iceberg == null || hive.bytes() == 0
        ? ""
        : String.format(
            Locale.ROOT,
            "Iceberg scans %.1f%% of the bytes that Hive does.",
            100.0 * iceberg.bytes() / hive.bytes());
  }
}
