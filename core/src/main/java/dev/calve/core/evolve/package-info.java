/** The wanted changes to a table's columns and partitioning, as users write them. */
@NullMarked
package dev.calve.core.evolve;

import org.jspecify.annotations.NullMarked;
