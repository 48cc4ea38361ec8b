/** A converted table: its Hive definition, its keys, and the reading and writing of its files. */
@NullMarked
package dev.calve.extension.table;

import org.jspecify.annotations.NullMarked;
