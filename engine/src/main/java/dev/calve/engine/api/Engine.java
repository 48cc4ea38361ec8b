package dev.calve.engine.api;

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

  /** A table's status, from the catalog, its record and a listing of its files. Starts no Spark. */
  TableStatus status(TableName table, Options options);

  /** The same without listing the table's files, so it lacks what only a listing finds. */
  default TableStatus statusWithoutListing(TableName table, Options options) {
    return status(table, options);
  }

  /** When a Hive table's definition, partitions or files last changed. Lists all its files. */
  Instant lastWrite(TableName table);

  /** Carries out a request. A table that is refused is a status with a blocker, not a failure. */
  TableStatus run(Request request, ProgressListener listener);

  @Override
  void close();
}
