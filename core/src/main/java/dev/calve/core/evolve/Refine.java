package dev.calve.core.evolve;

import dev.calve.core.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a table's time partitions become finer.
 *
 * @param to the finest grain that may be chosen
 * @param threshold the size in bytes that recent partitions must pass
 * @param minimum the least size in bytes that the finer partitions may be expected to have
 */
public record Refine(String column, Grain to, long threshold, long minimum) {
  public static final long DEFAULT_MINIMUM = 32L << 20;

  /** The grain to go to, if any, and the numbers behind that. */
  public record GrainChoice(@Nullable Grain grain, String reason) {}

  /** How many of the newest periods count as recent. */
  public static int recentPeriods(Grain grain) {
    return grain == Grain.DAY ? 7 : 3;
  }

  /**
   * Goes one grain at a time, since only measured sizes justify the next.
   *
   * @param current coarser than {@link #to}
   * @param periods for each recent period, the sizes of its partitions
   */
  public GrainChoice judge(Grain current, List<List<Long>> periods) {
    List<Long> sizes = periods.stream().flatMap(List::stream).sorted().toList();
    if (sizes.isEmpty()) {
      return new GrainChoice(null, "no partition holds data yet");
    }
    long median = (sizes.get((sizes.size() - 1) / 2) + sizes.get(sizes.size() / 2)) / 2;
    String numbers =
        "the last %s a median of %s a %s"
            .formatted(
                periods.size() == 1
                    ? current.label() + " holds"
                    : Units.count(periods.size(), current.label()) + " hold",
                Units.bytes(median),
                sizes.size() == periods.size() ? current.label() : "partition");
    if (median <= threshold) {
      return new GrainChoice(null, numbers + ", not above " + Units.bytes(threshold));
    }
    numbers += ", above " + Units.bytes(threshold);
    Grain next =
        current == Grain.YEAR ? Grain.MONTH : current == Grain.MONTH ? Grain.DAY : Grain.HOUR;
    long expected = median / (current == Grain.YEAR ? 12 : current == Grain.MONTH ? 30 : 24);
    if (expected < minimum) {
      return new GrainChoice(
          null,
          "%s, but each %s would hold %s, below the minPartitionSize of %s"
              .formatted(numbers, next.label(), Units.bytes(expected), Units.bytes(minimum)));
    }
    return new GrainChoice(next, numbers);
  }
}
