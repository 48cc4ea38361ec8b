package dev.calve.catalog.api;

import dev.calve.core.table.HiveTable;

/**
 * A catalog entry as it was at one moment.
 *
 * @param version differs whenever the definition does, and guards updates; it ignores statistics
 *     and write times that a metastore updates with each insert
 * @param original the catalog's own form of it, whole, from which it can be restored
 */
public record Entry(HiveTable table, String version, String original) {}
