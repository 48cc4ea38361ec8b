/** The work on data files that a change of schema or spec needs. */
@NullMarked
package dev.calve.jobs.evolve;

import org.jspecify.annotations.NullMarked;
