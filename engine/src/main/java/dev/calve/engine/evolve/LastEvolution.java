package dev.calve.engine.evolve;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.lifecycle.Operation;
import dev.calve.core.status.HistoryEntry;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.TableMetadata;

/**
 * The table property that says what calve last changed, and why. It is committed with the change.
 *
 * @param request a digest of the column changes, which identifies a repeated request
 */
public record LastEvolution(int version, Instant at, String summary, UUID request, int schemaId) {
  static final String PROPERTY = "calve.evolution";

  private static final int VERSION = 1;

  /** Keeps the property within the 4,000 characters of a metastore's table parameter. */
  private static final int MAX_SUMMARY = 1000;

  public static Optional<LastEvolution> of(Map<String, String> properties) {
    String json = properties.get(PROPERTY);
    LastEvolution last;
    try {
      last = json == null ? null : Json.read(json, LastEvolution.class);
    } catch (UncheckedIOException editedByHand) {
      return Optional.empty();
    }
    if (last != null && last.version > VERSION) {
      throw CalveException.failed(
          "The property %s has format %d, and this calve reads up to %d. Upgrade calve."
              .formatted(PROPERTY, last.version, VERSION));
    }
    return Optional.ofNullable(last).filter(read -> read.at != null && read.summary != null);
  }

  public HistoryEntry historyEntry() {
    return new HistoryEntry(at, Operation.EVOLVE.passingPhase().orElseThrow(), summary);
  }

  static TableMetadata stamp(TableMetadata table, Evolution request, String summary, Instant now) {
    String brief =
        summary.length() > MAX_SUMMARY ? summary.substring(0, MAX_SUMMARY) + "..." : summary;
    LastEvolution last =
        new LastEvolution(VERSION, now, brief, digest(request), table.currentSchemaId());
    return TableMetadata.buildFrom(table).setProperties(Map.of(PROPERTY, Json.text(last))).build();
  }

  /** Whether the same request made this evolution, and the schema has not changed since. */
  boolean wasMadeBy(Evolution again, TableMetadata table) {
    return digest(again).equals(request) && schemaId == table.currentSchemaId();
  }

  boolean noWriteSince(TableMetadata table) {
    return table.snapshots().stream()
        .noneMatch(
            s ->
                s.timestampMillis() > at.toEpochMilli()
                    && !DataOperations.REPLACE.equals(s.operation()));
  }

  private static UUID digest(Evolution request) {
    return UUID.nameUUIDFromBytes(
        Json.bytes(
            List.of(
                request.dropColumn(),
                request.renameColumn(),
                request.addColumn(),
                request.retypeColumn(),
                request.moveColumn())));
  }
}
