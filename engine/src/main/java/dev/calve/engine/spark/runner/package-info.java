/** The choice of a runner, and the one for this machine. */
@NullMarked
package dev.calve.engine.spark.runner;

import org.jspecify.annotations.NullMarked;
