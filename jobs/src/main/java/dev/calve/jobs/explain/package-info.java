/** Plans one query on a Hive table and on an Iceberg table, and reads the scans. */
@NullMarked
package dev.calve.jobs.explain;

import org.jspecify.annotations.NullMarked;
