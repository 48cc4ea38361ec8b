package dev.calve.engine.steps.inspect;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.job.VerifyJob;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Plan;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.record.Build;
import dev.calve.engine.source.Drift;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.engine.steps.Outcome;
import dev.calve.storage.Storage;
import dev.calve.storage.source.ConcurrentRequests;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** {@code verify}: the comparison again, against the files as calve took them in. */
public record Reverification(
    SourceCatalog catalog, Storage storage, SparkJobs jobs, ProgressListener listener) {

  public Outcome run(Observed table, Request request) {
    Optional<ConvertedTable> converted = table.foundConversion();
    if (converted.isPresent() && !comparable(converted.get())) {
      return whatRemains(converted.get());
    }
    Build build =
        converted
            .map(ConvertedTable::build)
            .orElseGet(() -> table.snapshot().orElseThrow().build());
    TableMetadata live =
        converted
            .map(ConvertedTable::metadata)
            .orElseGet(() -> table.snapshot().orElseThrow().metadata());
    StagedMetadata compared = build.staged();
    // The live metadata is checked for as long as it holds that snapshot, schema and spec.
    TableMetadata staged = build.metadata(storage);
    if (live.snapshot(compared.snapshotId()) != null
        && live.schema().sameSchema(staged.schema())
        && live.spec().equals(staged.spec())) {
      compared =
          new StagedMetadata(
              live.metadataFileLocation(),
              compared.snapshotId(),
              compared.inventory(),
              compared.listing(),
              compared.spareColumns(),
              compared.unmappedNames());
    }
    Options used = build.options();
    Options options =
        new Options(
            used.allowRewrite(),
            request.options().verify(),
            used.accept(),
            used.timestamps(),
            used.sourceZone(),
            used.calendar(),
            used.root());
    Plan plan = build.plan();
    VerifyJob.Result result =
        jobs.run(
            new VerifyJob(
                build.capture().entry().table(),
                options,
                catalog.readByAthena(),
                compared,
                plan.partitions()),
            new Workload(plan.partitions(), plan.files(), plan.bytes()),
            listener);
    String summary =
        result.findings().isEmpty()
            ? "Verified: source and result agree."
            : "Source and result differ.";
    return new Outcome.Answer(
        status ->
            status.withEvidence(result.evidence()).adding(result.findings()).withSummary(summary),
        true);
  }

  /** Whether Iceberg's maintenance has left the manifests and the files that were compared. */
  private boolean comparable(ConvertedTable table) {
    if (table.build().fed()) {
      return false;
    }
    if (!table.gcEnabled()) {
      return !(table.ownsItsFiles() && new Watch(catalog, storage).drift(table).onlyMissing());
    }
    if (storage.stat(table.build().staged().metadata()).isEmpty()) {
      return false;
    }
    Snapshot staged = table.build().metadata(storage).currentSnapshot();
    return storage.stat(staged.manifestListLocation()).isPresent()
        && staged.allManifests(storage.io()).stream()
            .allMatch(manifest -> storage.stat(manifest.path()).isPresent())
        && !(table.finalized() && new Watch(catalog, storage).drift(table).lostAny());
  }

  /** Checks that the source files which the table still reads are as they were verified. */
  private Outcome whatRemains(ConvertedTable table) {
    Set<String> live = new HashSet<>();
    table.eachFile(storage, task -> live.add(task.file().location()));
    List<SourceFile> remaining = new ArrayList<>();
    table
        .build()
        .eachSourceFile(
            storage,
            entry -> {
              if (live.contains(entry.file().location())) {
                remaining.add(entry.file());
              }
            });
    Drift.Files lost = new Drift.Files();
    ConcurrentRequests.map(
            remaining.iterator(),
            SourceFile::location,
            file ->
                file.unchanged(storage) ? Optional.<String>empty() : Optional.of(file.location()))
        .forEachRemaining(location -> location.ifPresent(lost::add));
    List<Finding> findings = new ArrayList<>();
    findings.add(
        Finding.warning(
            Code.CANNOT_VERIFY,
            "The snapshot or the files that were compared with Hive's have been removed since, as Iceberg's maintenance does, or a feed has added to them, so the rows cannot be compared again.",
            "The evidence is that of the conversion. To compare again later, verify before snapshots expire."));
    if (lost.any()) {
      findings.add(
          Finding.blocker(
              Code.MISSING_FILES,
              "Someone has deleted or replaced %s of this table.".formatted(lost),
              "Restore them."));
    }
    return Outcome.done(
        "Could only check the %s that the table still reads: %s."
            .formatted(
                Units.count(remaining.size(), "source file"),
                lost.any() ? "some have changed" : "none has changed since it was verified"),
        findings);
  }
}
