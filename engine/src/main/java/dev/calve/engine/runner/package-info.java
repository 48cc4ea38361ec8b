/** Starts Spark workers. */
@NullMarked
package dev.calve.engine.runner;

import org.jspecify.annotations.NullMarked;
