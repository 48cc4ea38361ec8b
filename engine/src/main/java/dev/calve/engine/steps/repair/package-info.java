/** Mends what others did to a converted table. */
@NullMarked
package dev.calve.engine.steps.repair;

import org.jspecify.annotations.NullMarked;
