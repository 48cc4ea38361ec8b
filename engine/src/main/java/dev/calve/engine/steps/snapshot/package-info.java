/** Keeps an Iceberg snapshot beside a Hive table. */
@NullMarked
package dev.calve.engine.steps.snapshot;

import org.jspecify.annotations.NullMarked;
