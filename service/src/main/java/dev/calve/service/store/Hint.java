package dev.calve.service.store;

import java.time.Duration;
import java.util.Arrays;

/** Why a table is reconciled, from the weakest reason to the strongest. Stored by its rank. */
public enum Hint {
  /** No rule matches the table, so only its status can change. */
  UNRULED(0, Duration.ofHours(2)),
  SWEPT(1, Duration.ofHours(1)),
  CHANGED(2, Duration.ofMinutes(10)),
  CREATED(3, Duration.ZERO),
  /** Partitions were dropped or moved, which the time of the last write need not show. */
  REARRANGED(4, Duration.ofMinutes(10));

  final int rank;

  /** How long more urgent tables may go first. The limit keeps any table from starving. */
  final Duration maxDelay;

  Hint(int rank, Duration maxDelay) {
    this.rank = rank;
    this.maxDelay = maxDelay;
  }

  static Hint ofRank(int rank) {
    return Arrays.stream(values()).filter(hint -> hint.rank == rank).findFirst().orElse(CHANGED);
  }

  public Hint stronger(Hint other) {
    return rank >= other.rank ? this : other;
  }

  public boolean fromEvent() {
    return rank > SWEPT.rank;
  }
}
