package dev.calve.core.warehouse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * A wave that has tables. The field names are public.
 *
 * @param number its place among those that have, from 1
 * @param bytesToRewrite its storage cost: the originals stay beside the copies
 */
public record ProposedWave(
    int number,
    Wave wave,
    String title,
    String reason,
    long tables,
    long bytes,
    long bytesToRewrite,
    long estimatedSeconds) {

  public static List<ProposedWave> of(Collection<TableSummary> tables) {
    Map<Wave, Tally> tallies = new EnumMap<>(Wave.class);
    for (TableSummary table : tables) {
      if (table.wave() != null) {
        tallies.merge(table.wave(), table.tally(), Tally::plus);
      }
    }
    return of(tallies);
  }

  /** From sums that a database made. */
  public static List<ProposedWave> of(Map<Wave, Tally> tallies) {
    List<ProposedWave> waves = new ArrayList<>();
    for (Wave wave : Wave.values()) {
      Tally sum = tallies.getOrDefault(wave, Tally.NONE);
      if (sum.tables() > 0) {
        waves.add(
            new ProposedWave(
                waves.size() + 1,
                wave,
                wave.title(),
                wave.reason(),
                sum.tables(),
                sum.bytes(),
                sum.bytesToRewrite(),
                sum.estimatedSeconds()));
      }
    }
    return waves;
  }
}
