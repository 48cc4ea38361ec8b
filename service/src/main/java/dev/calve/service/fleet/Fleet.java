package dev.calve.service.fleet;

import dev.calve.core.finding.Severity;
import dev.calve.core.status.Phase;
import dev.calve.service.database.Database;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Sums over all tables, now and over time. */
public final class Fleet {
  private static final Set<Phase> ICEBERG =
      Set.of(Phase.CONVERTED, Phase.EVOLVING, Phase.FINALIZED, Phase.ICEBERG);
  private static final int POINTS = 200;

  private final Database database;
  private final Clock clock;

  /** The tables in one phase. Their bytes count as far as they are known. */
  public record PhaseCount(Phase phase, long tables, long bytes) {}

  /** The tables that have one finding, and the remedy for one of them. */
  public record FindingCount(
      String code, Severity severity, long tables, long bytes, String remedy) {}

  /** How far the fleet had come at one time. */
  public record Sample(
      Instant at, long tables, long icebergTables, long bytes, long icebergBytes) {}

  record Row(long takenAt, long allTables, long icebergTables, long allBytes, long icebergBytes) {}

  public Fleet(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public List<PhaseCount> phases() {
    return database.list(
        PhaseCount.class,
        "SELECT phase, COUNT(*) AS tables, SUM(bytes) AS bytes FROM table_state WHERE NOT dropped"
            + " GROUP BY phase");
  }

  public List<FindingCount> findings() {
    return database.list(
        FindingCount.class,
        """
        SELECT code, severity, COUNT(*) AS tables, SUM(bytes) AS bytes, MIN(remedy) AS remedy
        FROM table_finding JOIN table_state ON table_state.name = table_finding.name
        GROUP BY code, severity ORDER BY COUNT(*) DESC, code
        """);
  }

  Sample total(List<PhaseCount> phases) {
    List<PhaseCount> iceberg = phases.stream().filter(p -> ICEBERG.contains(p.phase())).toList();
    return new Sample(
        Instant.ofEpochMilli(clock.millis()),
        phases.stream().mapToLong(PhaseCount::tables).sum(),
        iceberg.stream().mapToLong(PhaseCount::tables).sum(),
        phases.stream().mapToLong(PhaseCount::bytes).sum(),
        iceberg.stream().mapToLong(PhaseCount::bytes).sum());
  }

  /** Records the totals, at most once a minute however many replicas ask. */
  public void sample() {
    Sample now = total(phases());
    database.update(
        "INSERT INTO fleet_sample VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        clock.millis() / 60_000 * 60_000,
        now.tables(),
        now.icebergTables(),
        now.bytes(),
        now.icebergBytes());
  }

  /** At most 200 samples, spread over all that are kept. */
  List<Sample> samples() {
    long span = database.number("SELECT MAX(taken_at) - MIN(taken_at) FROM fleet_sample");
    String sql =
        """
        SELECT fleet_sample.* FROM (
          SELECT MAX(taken_at) AS latest FROM fleet_sample GROUP BY taken_at / %d) bucket
        JOIN fleet_sample ON taken_at = latest ORDER BY taken_at
        """
            .formatted(span / POINTS + 1);
    return database.list(Row.class, sql).stream()
        .map(
            r ->
                new Sample(
                    Instant.ofEpochMilli(r.takenAt()),
                    r.allTables(),
                    r.icebergTables(),
                    r.allBytes(),
                    r.icebergBytes()))
        .toList();
  }
}
