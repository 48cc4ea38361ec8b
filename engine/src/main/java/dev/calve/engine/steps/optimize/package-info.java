/** The upkeep of a table after its cut-over: optimize and reclaim. */
@NullMarked
package dev.calve.engine.steps.optimize;

import org.jspecify.annotations.NullMarked;
