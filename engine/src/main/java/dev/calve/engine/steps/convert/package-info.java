/** Builds verified Iceberg metadata from a Hive table. */
@NullMarked
package dev.calve.engine.steps.convert;

import org.jspecify.annotations.NullMarked;
