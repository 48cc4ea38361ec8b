package dev.calve.service.store;

import dev.calve.core.finding.Severity;
import dev.calve.core.status.Phase;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.Tally;
import dev.calve.core.warehouse.Wave;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sums over all tables, now and over time. */
public record TableTotals(Database database, Clock clock) {
  private static final Set<Phase> ICEBERG =
      Set.of(Phase.CONVERTED, Phase.EVOLVING, Phase.FINALIZED, Phase.ICEBERG);
  private static final int POINTS = 200;

  /** The tables in one phase. Their bytes count as far as they are known. */
  public record PhaseCount(Phase phase, long tables, long bytes) {}

  /** The tables that have one finding, and the remedy for one of them. */
  public record FindingCount(
      String code, Severity severity, long tables, long bytes, String remedy) {}

  /** The totals at one time. */
  public record Sample(
      Instant at, long tables, long icebergTables, long bytes, long icebergBytes) {}

  /** The entries that are alike in all that totals tell apart. */
  public record Group(
      String db,
      String owner,
      Phase phase,
      Readiness readiness,
      @Nullable Wave wave,
      boolean attention,
      long tables,
      long bytes,
      long bytesToRewrite,
      long estimatedSeconds) {

    public Tally tally() {
      return new Tally(tables, bytes, bytesToRewrite, estimatedSeconds);
    }
  }

  public List<Group> groups() {
    return database.list(
        Group.class,
        """
        SELECT db, owner, phase, readiness, wave, attention, COUNT(*) AS tables, SUM(bytes) AS bytes,
          SUM(bytes_to_rewrite) AS bytes_to_rewrite, SUM(estimated_seconds) AS estimated_seconds
        FROM table_state WHERE NOT dropped GROUP BY db, owner, phase, readiness, wave, attention
        """);
  }

  public static List<PhaseCount> phases(List<Group> groups) {
    Map<Phase, Tally> sums = new EnumMap<>(Phase.class);
    for (Group group : groups) {
      if (group.readiness().counts()) {
        sums.merge(group.phase(), group.tally(), Tally::plus);
      }
    }
    return sums.entrySet().stream()
        .map(sum -> new PhaseCount(sum.getKey(), sum.getValue().tables(), sum.getValue().bytes()))
        .toList();
  }

  public List<FindingCount> findings() {
    return database.list(
        FindingCount.class,
        """
        SELECT sums.*, (
          SELECT remedy FROM table_finding one
          WHERE one.counted = TRUE AND one.code = sums.code AND one.severity = sums.severity LIMIT 1) AS remedy
        FROM (
          SELECT code, severity, COUNT(*) AS tables, SUM(bytes) AS bytes FROM table_finding
          WHERE counted = TRUE GROUP BY code, severity) sums
        ORDER BY tables DESC, code
        """);
  }

  public Sample total(List<PhaseCount> phases) {
    List<PhaseCount> iceberg = phases.stream().filter(p -> ICEBERG.contains(p.phase())).toList();
    return new Sample(
        clock.instant(),
        phases.stream().mapToLong(PhaseCount::tables).sum(),
        iceberg.stream().mapToLong(PhaseCount::tables).sum(),
        phases.stream().mapToLong(PhaseCount::bytes).sum(),
        iceberg.stream().mapToLong(PhaseCount::bytes).sum());
  }

  /** Records the totals, at most once a minute however many replicas ask. */
  public void sample() {
    Sample now = total(phases(groups()));
    database.update(
        "INSERT INTO fleet_sample VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        clock.millis() / 60_000 * 60_000,
        now.tables(),
        now.icebergTables(),
        now.bytes(),
        now.icebergBytes());
  }

  /** At most 200 samples, spread over all that are kept. */
  public List<Sample> samples() {
    long span = database.number("SELECT MAX(taken_at) - MIN(taken_at) FROM fleet_sample");
    String sql =
        """
        SELECT taken_at AS at, all_tables AS tables, iceberg_tables, all_bytes AS bytes,
          iceberg_bytes FROM (
          SELECT MAX(taken_at) AS latest FROM fleet_sample GROUP BY taken_at / %d) bucket
        JOIN fleet_sample ON taken_at = latest ORDER BY taken_at
        """
            .formatted(span / POINTS + 1);
    return database.list(Sample.class, sql);
  }
}
