/** The commands that change an Iceberg table's layout, and show what that gained. */
@NullMarked
package dev.calve.cli.evolve;

import org.jspecify.annotations.NullMarked;
