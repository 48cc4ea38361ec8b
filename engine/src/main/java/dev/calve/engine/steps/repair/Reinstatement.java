package dev.calve.engine.steps.repair;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.finding.Code;
import dev.calve.core.lifecycle.StateFindings;
import dev.calve.core.request.Request;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.LostConversion;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RollbackClaim;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.Swap;
import dev.calve.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Makes a name whose converted entry was reverted or dropped the Iceberg table again, as of its
 * last commit.
 */
public record Reinstatement(
    SourceCatalog catalog, CommitGate gate, CatalogIndex index, Storage storage, Swap swap) {

  public Outcome run(Observed table, Request request) {
    MigrationRecord record = table.record();
    // Two entries for one Iceberg table would each miss the other's commits.
    Optional<TableName> renamed = otherOwner(table);
    if (renamed.isPresent()) {
      throw renamedTo(renamed.get());
    }
    LostConversion lost = LostConversion.of(storage, record).orElseThrow();
    Build cutover = lost.cutover();
    Entry original = cutover.capture().entry();
    Optional<TableMetadata> metadata =
        lost.lastCommit()
            .or(
                () ->
                    storage
                        .stat(cutover.staged().metadata())
                        .map(present -> cutover.metadata(storage)));
    String target = record.journal().state().movedTo();
    Optional<HiveTable> moved =
        Optional.ofNullable(target)
            .flatMap(url -> catalog.findIn(url, table.name()))
            .map(Entry::table)
            .filter(there -> cutover.id().equals(there.properties().get(CalveProperties.CUTOVER)));
    if (target != null && moved.isEmpty()) {
      // If it was only renamed there, two catalogs would commit to it.
      BlockedException.unlessAccepted(List.of(StateFindings.TARGET_LOST), request.options());
    }
    record.journal().requireCurrent();
    RollbackClaim claim = record.journal().state().rollback();
    if (claim != null) {
      // From here on nobody can finish that rollback, and a Hive entry is not its work.
      record
          .journal()
          .rollingBack(
              "The entry was lost during a rollback.",
              new RollbackClaim(claim.id(), "", claim.toCutover(), null));
    }
    if (table.foundEntry().isEmpty()) {
      gate.recreate(
          original, metadata.isPresent() ? fenced(original.table()) : unreadable(record, cutover));
      // Another coordinator may have brought it back, and someone renamed it, since the first look.
      renamed = otherOwner(table);
      if (renamed.isPresent()) {
        gate.unregister(table.name());
        throw renamedTo(renamed.get());
      }
    }
    if (metadata.isPresent()) {
      Entry entry =
          table
              .foundEntry()
              .or(() -> catalog.find(table.name()))
              .filter(found -> !found.table().iceberg())
              .orElseThrow(
                  () ->
                      new CommitFailedException(
                          "The catalog entry of %s was changed by someone else.", table.name()));
      moved.ifPresentOrElse(
          there -> swap.pointAway(record, entry, cutover, there),
          () -> swap.point(record, entry, cutover, metadata.get()));
      record.journal().repaired("Made the entry Iceberg again.");
    } else if (table.foundEntry().isPresent()) {
      record.journal().rolledBack("The entry is Hive, and the Iceberg metadata is lost.", true);
    }
    return new Outcome.Continue(request);
  }

  private Optional<TableName> otherOwner(Observed table) {
    return index.ownersOf(table.record()).filter(owner -> !owner.equals(table.name())).findFirst();
  }

  private static BlockedException renamedTo(TableName owner) {
    return BlockedException.by(
        Code.RENAMED,
        "The converted table is now called %s.".formatted(owner),
        "Use that name, or rename it back.");
  }

  /** Until the swap, the entry has no partitions and lacks Iceberg's writes, so Spark must fail. */
  private static HiveTable fenced(HiveTable hive) {
    Map<String, String> properties = new TreeMap<>(hive.properties());
    properties.put(Parameters.PROVIDER, "iceberg");
    return hive.withProperties(properties);
  }

  /**
   * An entry whose metadata is lost. It fails every query, where a Hive one without its partitions
   * would answer with no rows.
   */
  private static HiveTable unreadable(MigrationRecord record, Build cutover) {
    HiveTable hive = cutover.capture().entry().table();
    Map<String, String> properties =
        new TreeMap<>(
            Parameters.fenced(
                hive.properties(), CalveProperties.ofConversion(record.location(), cutover)));
    Pointer.move(properties, cutover.staged().metadata());
    return new HiveTable(
        hive.name(),
        Parameters.EXTERNAL_TABLE,
        false,
        hive.owner(),
        hive.location(),
        hive.layout(),
        hive.partitionKeys(),
        properties);
  }
}
