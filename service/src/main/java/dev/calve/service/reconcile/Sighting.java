package dev.calve.service.reconcile;

import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Decision;
import dev.calve.core.policy.Rule;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as the catalog, its record and the policy showed it at one moment. */
public record Sighting(HiveTable entry, TableStatus status, @Nullable Rule rule) {
  /** What a metastore rewrites with every insert. */
  private static final Set<String> STATISTICS =
      Set.of(
          "transient_lastDdlTime",
          "COLUMN_STATS_ACCURATE",
          "numFiles",
          "numFilesErasureCoded",
          "numRows",
          "rawDataSize",
          "totalSize");

  /** Stays the same for as long as what a job found out about the table still holds. */
  public String basis() {
    Map<String, String> properties = new TreeMap<>(entry.properties());
    properties.keySet().removeAll(STATISTICS);
    return fingerprint(
        entry.type(),
        entry.owner(),
        entry.location(),
        entry.layout(),
        entry.partitionKeys(),
        properties,
        ruleText(),
        status.phase(),
        status.findings());
  }

  /** Stays the same for as long as this step would meet the same table, and so end the same. */
  String attempt(Decision.Step step, @Nullable Instant lastWrite) {
    return fingerprint(entry, ruleText(), step, entry.iceberg() ? status.findings() : lastWrite);
  }

  private String ruleText() {
    // Without its number, which changes with every rule that is added above it.
    return String.valueOf(rule).replaceFirst("number=\\d+", "");
  }

  /** The size that the catalog's statistics state, or 0. */
  public long catalogBytes() {
    return Stream.of("totalSize", "spark.sql.statistics.totalSize", "sizeKey")
        .map(key -> entry.properties().getOrDefault(key, ""))
        .filter(value -> value.matches("\\d{1,16}"))
        .mapToLong(Long::parseLong)
        .max()
        .orElse(0);
  }

  boolean has(Code code) {
    return status.findings().stream().anyMatch(finding -> finding.code() == code);
  }

  /** The phase as the policy takes it: a table that came back as Hive was converted before. */
  Phase phase() {
    return has(Code.REVERTED_TO_HIVE) ? Phase.CONVERTED : status.phase();
  }

  /** Whether something has gone wrong since the cut-over. */
  boolean troubled() {
    return has(Code.REVERTED_TO_HIVE)
        || has(Code.MOST_DATA_REMOVED)
        || (status.canRollBack() && Finding.anyBlocks(status.findings()));
  }

  private static String fingerprint(@Nullable Object... parts) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(Json.bytes(parts));
      return HexFormat.of().formatHex(digest, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
