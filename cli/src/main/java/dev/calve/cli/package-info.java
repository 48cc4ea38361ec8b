/** The entry point, which wires the commands together. No other package imports this one. */
@NullMarked
package dev.calve.cli;

import org.jspecify.annotations.NullMarked;
