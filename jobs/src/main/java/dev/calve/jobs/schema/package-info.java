/** The Iceberg schema that a Hive table becomes. */
@NullMarked
package dev.calve.jobs.schema;

import org.jspecify.annotations.NullMarked;
