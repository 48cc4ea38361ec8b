/** What a job runs on: Spark or a single task, and storage. */
@NullMarked
package dev.calve.jobs.runtime;

import org.jspecify.annotations.NullMarked;
