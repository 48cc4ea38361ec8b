package dev.calve.engine.steps.inspect;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.explain.Explanation;
import dev.calve.core.explain.Query;
import dev.calve.core.job.ExplainJob;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Waits;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.Capture;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.engine.steps.Outcome;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Finds a table's Hive side and its Iceberg side, and has a job plan one query on both. */
public record Explainer(
    SourceCatalog catalog, Storage storage, SparkJobs jobs, ProgressListener listener) {

  public Outcome run(Observed table, Request request) {
    Query query = Objects.requireNonNullElse(request.query(), Query.ALL).checked();
    query.select().forEach(ColumnPath::parse);
    Explanation explanation =
        table.entry().table().iceberg() ? ofIceberg(table, query) : ofHive(table, query);
    return new Outcome.Answer(
        status ->
            status
                .withExplanation(explanation)
                .withSummary((gain(explanation) + " " + explanation.note()).strip()),
        true);
  }

  private Explanation ofIceberg(Observed table, Query query) {
    String metadata = CalveProperties.metadataLocation(table.entry().table());
    if (table.foundConversion().isEmpty()) {
      return plan(
          new ExplainJob(null, List.of(), metadata, query),
          "calve did not convert this table, so it has no Hive side.");
    }
    Capture hive = table.converted().build().capture();
    if (!sparkReads(hive.source())) {
      return plan(
          new ExplainJob(null, List.of(), metadata, query),
          "Spark cannot plan the Hive side of such a table.");
    }
    return plan(
        new ExplainJob(hive.entry().table(), hive.partitions(), metadata, query),
        "The Hive side has the partitions of %s, and none of Iceberg's writes."
            .formatted(Instant.ofEpochSecond(hive.at().getEpochSecond())));
  }

  private Explanation ofHive(Observed table, Query query) {
    Source source = Source.of(table.entry().table());
    if (source.table().view() || source.location().isEmpty()) {
      throw CalveException.usage("%s has no files of its own to scan.".formatted(table.name()));
    }
    if (!sparkReads(source)) {
      throw CalveException.usage(
          "Spark cannot plan a query on %s, which is transactional or has symlinks or unions. Explain its snapshot instead."
              .formatted(table.name()));
    }
    String scratch = jobs.scratchFolder();
    try {
      return plan(
          new ExplainJob(
              source.table(),
              Partitions.of(catalog, storage, source).write(storage, scratch),
              table.snapshot().map(found -> found.metadata().metadataFileLocation()).orElse(null),
              query),
          table
              .snapshot()
              .map(found -> "The Iceberg side is the snapshot " + found.name() + ".")
              .orElse("For an Iceberg side, run calve snapshot or calve migrate."));
    } finally {
      Waits.evenIfCancelled(() -> storage.delete(scratch));
    }
  }

  private static boolean sparkReads(Source source) {
    return !source.table().transactional() && !source.symlinks() && !source.hasUnions();
  }

  private Explanation plan(ExplainJob job, String note) {
    ExplainJob.Result result = jobs.run(job, Workload.UNKNOWN, listener);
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
