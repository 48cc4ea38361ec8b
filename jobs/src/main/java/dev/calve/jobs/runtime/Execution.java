package dev.calve.jobs.runtime;

import java.io.Serializable;
import java.util.List;

/** Where a conversion's steps run: in Spark's stages, or within a single task. */
public interface Execution {
  /** Counts the items that a step has finished, wherever it runs. */
  interface Counter extends Serializable {
    void add(long items);
  }

  <T> ParallelCollection<T> parallelize(List<T> items, int parts);

  /** One part for each item. */
  default <T> ParallelCollection<T> each(List<T> items) {
    return parallelize(items, Math.max(1, items.size()));
  }

  int cores();

  /** Begins a step, of which the total is 0 if it is unknown. */
  Counter step(String step, long total);

  /** Enough parts to keep every core busy, none of them needlessly small or too large. */
  default int partsFor(long items, int leastPerPart, int mostPerPart) {
    long busy = Math.min(cores(), items / leastPerPart);
    return Math.toIntExact(Math.max(Math.max(1, busy), (items + mostPerPart - 1) / mostPerPart));
  }
}
