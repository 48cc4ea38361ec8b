/** Runs requests on the engine: within limits, with retries, and only under the table's lease. */
@NullMarked
package dev.calve.service.tasks;

import org.jspecify.annotations.NullMarked;
