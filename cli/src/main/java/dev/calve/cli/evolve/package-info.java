/** The commands evolve and explain. */
@NullMarked
package dev.calve.cli.evolve;

import org.jspecify.annotations.NullMarked;
