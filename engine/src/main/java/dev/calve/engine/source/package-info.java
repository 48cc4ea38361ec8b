/** The coordinator's own listing of a Hive table's partitions and files. */
@NullMarked
package dev.calve.engine.source;

import org.jspecify.annotations.NullMarked;
