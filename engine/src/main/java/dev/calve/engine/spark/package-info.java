/** Runs jobs on Spark workers, and starts those workers. */
@NullMarked
package dev.calve.engine.spark;

import org.jspecify.annotations.NullMarked;
