/** The way of a converted table into a REST catalog. */
@NullMarked
package dev.calve.engine.steps.move;

import org.jspecify.annotations.NullMarked;
