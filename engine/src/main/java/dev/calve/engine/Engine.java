package dev.calve.engine;

import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Works on the tables of one catalog. Safe for use by many threads, which share one warm Spark
 * worker. Failures are {@code CalveException}s; interrupting a thread cancels its request.
 */
public interface Engine extends AutoCloseable {
  /**
   * The tables that match, in order. An exact name that has neither an entry nor a record is not
   * found.
   */
  List<TableName> resolve(TablePattern pattern);

  /** The catalog's entry, in one call. */
  Optional<HiveTable> describe(TableName table);

  /** Where a table stands, from the catalog and its record. Starts no Spark. */
  TableStatus status(TableName table, Options options);

  /** When a Hive table's definition, partitions or files last changed. Lists all its files. */
  Instant lastWrite(TableName table);

  /** Carries out a request. A table that is refused is a status with a blocker, not a failure. */
  TableStatus run(Request request, Observer observer);

  @Override
  void close();
}
