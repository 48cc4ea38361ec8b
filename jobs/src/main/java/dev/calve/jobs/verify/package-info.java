/** Proves that the result reads as the source does. */
@NullMarked
package dev.calve.jobs.verify;

import org.jspecify.annotations.NullMarked;
