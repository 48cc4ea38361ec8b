/** What a file's footer says, in one form for Parquet, ORC and Avro. */
@NullMarked
package dev.calve.jobs.shape;

import org.jspecify.annotations.NullMarked;
