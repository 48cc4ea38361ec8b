package dev.calve.core.table;

import dev.calve.core.Json;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * Which writes to a transactional table were committed at one moment. They travel to a listing in
 * each partition's properties.
 *
 * @param last the highest write id that was given out
 * @param lastTransaction the same for the whole metastore's transactions, which compactions go by
 */
public record WriteIds(
    long last, Ranges open, Ranges aborted, long lastTransaction, Ranges uncommittedTransactions) {
  private static final String PROPERTY = "calve.write-ids";

  /** Ids, as the first and the last of each run. A neglected metastore has many thousands. */
  public record Ranges(NavigableMap<Long, Long> runs) {
    public static Ranges of(Collection<Long> ids) {
      NavigableMap<Long, Long> runs = new TreeMap<>();
      for (long id : new TreeSet<>(ids)) {
        Map.Entry<Long, Long> run = runs.lastEntry();
        runs.put(run != null && run.getValue() == id - 1 ? run.getKey() : id, id);
      }
      return new Ranges(runs);
    }

    public boolean contains(long id) {
      Map.Entry<Long, Long> run = runs.floorEntry(id);
      return run != null && id <= run.getValue();
    }

    public Optional<Long> first() {
      return runs.keySet().stream().findFirst();
    }
  }

  public static Optional<WriteIds> of(Partition partition) {
    return Optional.ofNullable(partition.properties().get(PROPERTY))
        .map(json -> Json.read(json, WriteIds.class));
  }

  /** Gives partitions these write ids. */
  public UnaryOperator<Partition> marker() {
    String json = Json.text(this);
    return partition -> {
      Map<String, String> properties = new TreeMap<>(partition.properties());
      properties.put(PROPERTY, json);
      return partition.withProperties(properties);
    };
  }

  /** A partition as the catalog had it. */
  public static Partition removeFrom(Partition partition) {
    Map<String, String> properties = new TreeMap<>(partition.properties());
    return properties.remove(PROPERTY) == null ? partition : partition.withProperties(properties);
  }

  public boolean committed(long writeId) {
    return settled(writeId) && !aborted.contains(writeId);
  }

  /** Whether a write has ended, one way or the other. */
  public boolean settled(long writeId) {
    return writeId <= last && !open.contains(writeId);
  }

  public boolean settledUpTo(long writeId) {
    return writeId <= last && open.first().filter(first -> first <= writeId).isEmpty();
  }

  public boolean transactionCommitted(long transaction) {
    return transaction <= lastTransaction && !uncommittedTransactions.contains(transaction);
  }
}
