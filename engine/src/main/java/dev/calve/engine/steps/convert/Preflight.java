package dev.calve.engine.steps.convert;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.projection.Projection;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.SnapshotTable;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RecordLocation;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.steps.move.Destination;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What can be said about converting a table before any file is read. Spark starts meanwhile. */
public record Preflight(
    SourceCatalog catalog,
    CatalogIndex index,
    Storage storage,
    SparkJobs jobs,
    Destination destination) {

  /** Checks the table, and makes the folder for its record. */
  public List<Finding> prepare(Observed table, Request request) {
    List<Finding> findings = check(table, request);
    storage.createFolderLike(
        table.record().location().folder(), Source.of(table.entry().table()).location());
    return findings;
  }

  /** Returns the findings that do not block. Those that do are thrown. */
  List<Finding> check(Observed table, Request request) {
    Entry entry = table.entry();
    Source source = Source.of(entry.table());
    List<Finding> findings = new ArrayList<>(DefinitionChecks.of(source));
    if (!entry.table().view()) {
      if (table.snapshot().isEmpty() || request.action() != Action.SYNC) {
        jobs.warmUp(request.options());
      }
      findings.addAll(ofCatalog(entry, request));
      // A folder may really have such a name. The job compares it with what the pattern matches.
      if (Locations.hasWildcard(source.location())
          && storage.children(source.location()).isEmpty()) {
        findings.add(DefinitionChecks.wildcardLocation(source.location()));
      }
    }
    if (!Finding.anyBlocks(Finding.accepting(findings, request.options().accept()))) {
      MigrationRecord record =
          table
              .foundRecord()
              .orElseThrow(
                  () -> unsafe("The table's folder is a whole bucket, with no place beside it."));
      requireApart(record.location(), source.location());
      requireOwn(record, table);
      record.location().obstacleToCopying(request.options()).ifPresent(findings::add);
      findings.addAll(ofTarget(table, request, record));
      String folder =
          Projection.find(source, Instant.now()).map(Projection::root).orElse(source.location());
      requireApart(record.location(), folder);
      findings.addAll(storage.findings(folder, record.location().folder()));
      if (source.projected()) {
        findings.addAll(new ProjectionChecks(catalog, storage, source).findings());
      }
    }
    if (request.action() == Action.SNAPSHOT) {
      findings.add(
          Finding.info(
              Code.ACCESS_GRANTS,
              "The snapshot shows the table's rows under another name. Ranger, Lake Formation and IAM grants, masks and row filters on %s do not apply to it, while those on its database do."
                  .formatted(table.name()),
              "If the table has grants of its own, give the snapshot the same."));
    }
    return BlockedException.unlessAccepted(findings, request.options());
  }

  private List<Finding> ofTarget(Observed table, Request request, MigrationRecord record) {
    String url = request.options().target();
    if (url == null || request.action() == Action.SYNC) {
      return List.of();
    }
    boolean snapshot = request.action() == Action.SNAPSHOT;
    List<Finding> findings =
        new ArrayList<>(
            destination.findings(
                url,
                snapshot ? request.lifecycle().snapshotName(table.name()) : table.name(),
                record));
    if (!snapshot && (request.dryRun() || request.action() == Action.ASSESS)) {
      findings.add(
          Finding.warning(
              Code.MOVED,
              "The table will answer only in %s. Queries, jobs and views that name it through this catalog will fail."
                  .formatted(url),
              "Give them that catalog first. They can try it on a snapshot."));
    }
    return findings;
  }

  private List<Finding> ofCatalog(Entry entry, Request request) {
    if (entry.table().transactional() && catalog.writeIds(entry.table()).isEmpty()) {
      return List.of(
          Finding.blocker(
              Code.TRANSACTIONAL,
              "This is a Hive ACID table, and only a metastore from Hive 3 on gives the write ids that say which of its files count.",
              "Upgrade the metastore, or copy the rows into a plain table with Hive, and convert that."));
    }
    boolean swaps = request.action() != Action.SNAPSHOT && request.action() != Action.SYNC;
    return catalog.findings(entry).stream()
        .filter(finding -> swaps || finding.code() != Code.ACID_RENAME)
        .toList();
  }

  /**
   * A record's folder is named after the table, so a new table may find that of one that was
   * renamed.
   */
  private void requireOwn(MigrationRecord record, Observed table) {
    boolean ofAnotherEntry =
        Stream.concat(
                record.resumable().stream(), table.snapshot().map(SnapshotTable::build).stream())
            .anyMatch(build -> !build.capture().entry().version().equals(table.entry().version()));
    if (ofAnotherEntry
        || record.journal().state().cutover() != null
        || record.journal().finalized()) {
      index
          .ownerOf(record)
          .ifPresent(
              owner -> {
                throw BlockedException.by(
                    Code.RECORD_IN_USE,
                    "%s belongs to the converted table %s, which had this name before."
                        .formatted(record.location().folder(), owner),
                    "Give this table another --root.");
              });
    }
  }

  static void requireApart(RecordLocation location, String sourceFolder) {
    if (location.overlaps(sourceFolder)) {
      throw unsafe(
          "calve's folder %s overlaps the table's folder %s, so one side's clean-up would delete the other's files."
              .formatted(location.folder(), sourceFolder));
    }
  }

  private static BlockedException unsafe(String message) {
    return BlockedException.by(
        Code.UNSAFE_ROOT, message, "Give a --root that lies outside the table's folders.");
  }
}
