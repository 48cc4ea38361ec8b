/** Turns a Hive entry into Iceberg. */
@NullMarked
package dev.calve.engine.steps.cutover;

import org.jspecify.annotations.NullMarked;
