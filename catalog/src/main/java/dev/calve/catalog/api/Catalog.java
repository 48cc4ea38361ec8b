package dev.calve.catalog.api;

import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A catalog of tables. Safe for use by many threads. No method deletes or moves a file.
 *
 * <p>A guarded update throws Iceberg's {@code CommitFailedException} when its guard did not hold
 * and nothing changed. After a lost reply it reads the entry to learn the outcome, and throws
 * {@code CommitStateUnknownException} only if that fails too. Other failures are {@code
 * CalveException}s.
 */
public interface Catalog extends SourceCatalog, TargetCatalog, InPlaceCatalog, AutoCloseable {
  /** Changes nothing but an Iceberg entry's parameters, guarded by where it points. */
  void changeParameters(Entry expected, UnaryOperator<Map<String, String>> change);

  @Override
  void close();
}
