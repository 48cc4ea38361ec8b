/** Decides for each file whether Iceberg can read it where it lies. */
@NullMarked
package dev.calve.jobs.inspect;

import org.jspecify.annotations.NullMarked;
