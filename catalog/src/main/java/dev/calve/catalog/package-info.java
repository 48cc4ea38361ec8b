/** Hive Metastore and Glue behind one interface. */
@NullMarked
package dev.calve.catalog;

import org.jspecify.annotations.NullMarked;
