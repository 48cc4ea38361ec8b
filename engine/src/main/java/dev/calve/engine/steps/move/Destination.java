package dev.calve.engine.steps.move;

import dev.calve.catalog.rest.Handover;
import dev.calve.catalog.rest.RestCatalog;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.source.Drift;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * Asks a REST catalog, before anything changes, whether it would take a table and let it be read.
 */
public record Destination(Handover handover, Storage storage) {
  /** The findings that take no write to learn. The table's own snapshot may hold the name. */
  public List<Finding> findings(String url, TableName name, MigrationRecord record) {
    RestCatalog target = handover.target(url);
    List<String> missing = target.missingCalls();
    if (!missing.isEmpty()) {
      return List.of(
          Finding.blocker(
              Code.CANNOT_MOVE,
              "The catalog %s does not offer %s, so it cannot take over a table whose files exist."
                  .formatted(url, String.join(" or ", missing)),
              "Use another catalog, or leave out --target and copy the converted table with CREATE TABLE AS SELECT."));
    }
    return target
        .load(name)
        .filter(
            table ->
                !Locations.same(
                        table.property(CalveProperties.RECORD, ""), record.location().records())
                    || table.properties().containsKey(CalveProperties.CUTOVER))
        .map(
            other ->
                Finding.blocker(
                    Code.NAME_TAKEN,
                    "The catalog %s has a table %s already.".formatted(url, name),
                    "Rename or drop that table. A snapshot can get another name with --as."))
        .stream()
        .toList();
  }

  /** Blocks a table that the catalog would refuse, or whose files its readers could not open. */
  public void require(
      String url, TableName name, MigrationRecord record, TableMetadata table, Options options) {
    BlockedException.unlessAccepted(findings(url, name, record), options);
    List<String> prefixes = vendedPrefixes(url, name, record, table);
    Drift.Files uncovered = new Drift.Files();
    if (!prefixes.isEmpty()) {
      // Iceberg's clients compare a prefix as text.
      new LiveFiles(table, storage.io())
          .plan(
              task -> {
                if (prefixes.stream().noneMatch(task.file().location()::startsWith)) {
                  uncovered.add(task.file().location());
                }
              });
    }
    if (uncovered.any()) {
      BlockedException.unlessAccepted(
          List.of(
              Finding.blocker(
                  Code.VENDED_CREDENTIALS,
                  "The catalog gives readers credentials for %s, which do not reach %s."
                      .formatted(String.join(", ", prefixes), uncovered),
                  "Ask again with --rewrite-all, and a --root that the catalog serves, spelled as it does. Or accept VENDED_CREDENTIALS if all readers have credentials of their own.")),
          options);
    }
  }

  /**
   * Registers an empty table beside the real one for a moment, since only that shows what the
   * catalog does.
   */
  private List<String> vendedPrefixes(
      String url, TableName name, MigrationRecord record, TableMetadata table) {
    RestCatalog target = handover.target(url);
    String id = "probe_" + UUID.randomUUID().toString().substring(0, 8);
    TableName probe = new TableName(name.database(), name.table() + "__calve_" + id);
    String location = record.location().folder() + "/" + id;
    String file = location + "/metadata/00000-" + UUID.randomUUID() + ".metadata.json";
    TableMetadataParser.overwrite(
        TableMetadata.newTableMetadata(
            table.schema(), PartitionSpec.unpartitioned(), location, Map.of()),
        storage.io().newOutputFile(file));
    try {
      target.register(probe, file, false);
      try {
        return target.vendedPrefixes(probe).stream()
            .map(prefix -> prefix.replace("/" + id, "/iceberg"))
            .toList();
      } finally {
        target.drop(probe);
      }
    } catch (RestCatalog.Refusal refused) {
      throw refused(refused);
    } finally {
      storage.delete(location);
    }
  }

  static BlockedException refused(RestCatalog.Refusal refusal) {
    return BlockedException.by(
        Code.CANNOT_MOVE,
        String.valueOf(refusal.getMessage()),
        "The catalog must offer register, let calve create and drop tables, and accept their location. If it allows only its own folders, convert with --rewrite-all and a --root there.");
  }
}
