package dev.calve.service.reconcile;

import dev.calve.core.Json;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Decision;
import dev.calve.core.policy.Rule;
import dev.calve.core.policy.Safeguards;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.service.store.Assessment;
import dev.calve.service.store.LastListing;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as the catalog, its record and the policy showed it at one moment. */
public record Observation(
    HiveTable entry, TableStatus status, @Nullable Rule rule, @Nullable LastListing lastListing) {
  /** The warnings that count as damage. */
  static final Set<Code> SUSPECT = Set.of(Code.MOST_DATA_REMOVED, Code.PARTITION_DOUBLED);

  /** The properties that a metastore rewrites with every insert. */
  private static final Set<String> STATISTICS =
      Set.of(
          "transient_lastDdlTime",
          "COLUMN_STATS_ACCURATE",
          "numFiles",
          "numFilesErasureCoded",
          "numRows",
          "rawDataSize",
          "totalSize");

  /** A fingerprint of the table and its rule. While it is unchanged, a task's result holds. */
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
        // A status tells of the safeguards. Without any, the fingerprint is the first release's.
        rule == null || rule.safeguards().equals(Safeguards.NONE)
            ? ruleFields()
            : List.of(ruleFields(), rule.safeguards()),
        status.phase(),
        status.findings());
  }

  /** A fingerprint of what a step depends on. While it is unchanged, a retry would end alike. */
  String attempt(Decision.Step step, @Nullable Instant lastWrite) {
    return fingerprint(entry, ruleFields(), step, entry.iceberg() ? status.findings() : lastWrite);
  }

  /** Leaves out the rule's number and title, which change when another rule is added above it. */
  private List<?> ruleFields() {
    if (rule == null) {
      return List.of();
    }
    Options o = rule.options();
    Evolution e = rule.evolution();
    return Arrays.asList(
        rule.convert(),
        rule.quietFor(),
        rule.lateWrites(),
        rule.cutover(),
        rule.mode(),
        rule.window(),
        Arrays.asList(
            o.rewriteAll() ? "all" : o.allowRewrite(),
            o.verify(),
            new TreeSet<>(o.accept()),
            o.timestamps(),
            o.sourceZone(),
            o.calendar(),
            o.root()),
        e == null
            ? null
            : Arrays.asList(
                e.addColumn(),
                e.dropColumn(),
                e.renameColumn(),
                e.retypeColumn(),
                e.moveColumn(),
                e.partitionBy(),
                e.rewriteOldData(),
                e.refine()));
  }

  /** A fingerprint of what an assessment depends on, but for files. Empty if none is needed. */
  String definition() {
    return Assessment.appliesTo(status)
        ? fingerprint(entry, ruleFields(), status.phase() == Phase.ROLLED_BACK)
        : "";
  }

  /** Whether a request finds what the service's own assessment would, but for leave to rewrite. */
  public boolean assessedBy(Request request) {
    Options asked = request.options();
    Options usual = TableObserver.optionsOf(rule);
    return (request.action() == Action.ASSESS
            || (request.action() == Action.MIGRATE && request.dryRun()))
        && asked.accept().equals(usual.accept())
        && asked.timestamps() == usual.timestamps()
        && asked.rewriteAll() == usual.rewriteAll()
        && asked.calendar() == usual.calendar()
        && Objects.equals(asked.sourceZone(), usual.sourceZone())
        && Objects.equals(asked.root(), usual.root());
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

  /** The phase for the policy, to which a table that reverted to Hive counts as converted. */
  Phase phase() {
    return has(Code.REVERTED_TO_HIVE) ? Phase.CONVERTED : status.phase();
  }

  /** Whether a finalize has changed the table, and ended before it could journal that. */
  boolean finalizing() {
    return status.phase() == Phase.FINALIZED
        && status.history().stream()
            .filter(step -> step.phase() != Phase.EVOLVING)
            .reduce((earlier, later) -> later)
            .filter(last -> last.phase() == Phase.CONVERTED)
            .isPresent();
  }

  /** Whether the table has been damaged since its cut-over. */
  boolean damaged() {
    return has(Code.REVERTED_TO_HIVE)
        || SUSPECT.stream().anyMatch(this::has)
        || has(Code.ROLLBACK_UNFINISHED)
        || (status.canRollBack() && Finding.anyBlocks(status.findings()));
  }

  private static String fingerprint(@Nullable Object... parts) {
    return UUID.nameUUIDFromBytes(Json.bytes(parts)).toString();
  }
}
