/** Runs workers on the Spark cluster that the warehouse's owner already has. */
@NullMarked
package dev.calve.engine.spark.cluster;

import org.jspecify.annotations.NullMarked;
