package dev.calve.cli.backend;

import dev.calve.core.CalveException;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.ProgressListener;
import java.util.List;

/** Carries out the commands' requests. Safe for use by many threads. */
public interface Backend extends AutoCloseable {
  /** The name that statuses carry. */
  String catalogName();

  /** The tables that match. An exact name that does not exist is not found. */
  List<TableName> resolve(TablePattern pattern);

  TableStatus status(TableName table, Options options);

  /** The catalog's entry, which only a backend that reads the catalog itself can give. */
  default HiveTable describe(TableName table) {
    throw CalveException.usage("This needs --catalog, not --server.");
  }

  /** Returns when the request has ended. Interrupting the thread cancels it. */
  TableStatus run(Request request, ProgressListener listener);

  @Override
  void close();
}
