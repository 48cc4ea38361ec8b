/** The messages between a coordinator and a Spark worker. They are internal. */
@NullMarked
package dev.calve.core.job;

import org.jspecify.annotations.NullMarked;
