/** Runs jobs on the engine: within limits, with retries, and only while their lease holds. */
@NullMarked
package dev.calve.service.work;

import org.jspecify.annotations.NullMarked;
