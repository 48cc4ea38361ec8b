/** What every step of a job shares: access to storage, and the trouble that a file can have. */
@NullMarked
package dev.calve.jobs;

import org.jspecify.annotations.NullMarked;
