/** A Hive table's partitions and data files, listed alike by coordinators and jobs. */
@NullMarked
package dev.calve.storage.source;

import org.jspecify.annotations.NullMarked;
