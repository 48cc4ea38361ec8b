package dev.calve.service.queue;

import java.time.Duration;
import java.util.Arrays;

/** Why a table is looked at, from the weakest reason to the strongest. Stored by its rank. */
public enum Hint {
  /** No rule matches it, so only its status is at stake. */
  UNRULED(0, Duration.ofHours(2)),
  SWEPT(1, Duration.ofHours(1)),
  CHANGED(2, Duration.ofMinutes(10)),
  CREATED(3, Duration.ZERO),
  /** Partitions were dropped or moved, which the time of the last write need not show. */
  REARRANGED(4, Duration.ofMinutes(10));

  final int rank;

  /** How long it lets more urgent looks go first. After that it has its turn, so none starves. */
  final Duration patience;

  Hint(int rank, Duration patience) {
    this.rank = rank;
    this.patience = patience;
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
