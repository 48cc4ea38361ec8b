/** Tables and partitions as a catalog describes them. */
@NullMarked
package dev.calve.core.table;

import org.jspecify.annotations.NullMarked;
