/** Changes an Iceberg table's columns and partitioning, and moves old files to the new spec. */
@NullMarked
package dev.calve.engine.evolve;

import org.jspecify.annotations.NullMarked;
