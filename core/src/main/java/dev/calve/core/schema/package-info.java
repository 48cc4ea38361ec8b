/** A Hive table's true columns and types. */
@NullMarked
package dev.calve.core.schema;

import org.jspecify.annotations.NullMarked;
