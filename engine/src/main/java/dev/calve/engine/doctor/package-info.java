/** Finds out whether calve can work where it is installed. */
@NullMarked
package dev.calve.engine.doctor;

import org.jspecify.annotations.NullMarked;
