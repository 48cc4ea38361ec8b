/** The coordinator's own look at a Hive table's partitions and files. */
@NullMarked
package dev.calve.engine.listing;

import org.jspecify.annotations.NullMarked;
