/** What can be wrong with a source file. */
@NullMarked
package dev.calve.jobs.problem;

import org.jspecify.annotations.NullMarked;
