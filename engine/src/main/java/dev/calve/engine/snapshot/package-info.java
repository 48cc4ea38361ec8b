/** An Iceberg table that follows a Hive table under another name. */
@NullMarked
package dev.calve.engine.snapshot;

import org.jspecify.annotations.NullMarked;
