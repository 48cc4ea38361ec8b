/**
 * Hive's partitions and their folders, kept in step with the Iceberg table one commit at a time.
 */
@NullMarked
package dev.calve.extension.partitions;

import org.jspecify.annotations.NullMarked;
