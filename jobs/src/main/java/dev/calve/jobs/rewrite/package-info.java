/** Copies a file that Iceberg would misread into one that it reads. */
@NullMarked
package dev.calve.jobs.rewrite;

import org.jspecify.annotations.NullMarked;
