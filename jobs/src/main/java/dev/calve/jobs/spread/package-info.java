/** One way of writing a step, for a table of any size. */
@NullMarked
package dev.calve.jobs.spread;

import org.jspecify.annotations.NullMarked;
