/** Hive Metastore 2.3 to 4.0, through the Thrift calls that all of them have. */
@NullMarked
package dev.calve.catalog.metastore;

import org.jspecify.annotations.NullMarked;
