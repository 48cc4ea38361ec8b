/** The way back to Hive, and its end. */
@NullMarked
package dev.calve.engine.rollback;

import org.jspecify.annotations.NullMarked;
