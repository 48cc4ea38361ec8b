/** Writes what changed through Iceberg back into Hive's layout. */
@NullMarked
package dev.calve.jobs.restore;

import org.jspecify.annotations.NullMarked;
