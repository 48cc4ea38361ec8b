/** The way back to Hive, and giving it up. */
@NullMarked
package dev.calve.engine.steps.rollback;

import org.jspecify.annotations.NullMarked;
