/** The Hive table that follows a converted one. */
@NullMarked
package dev.calve.engine.steps.mirror;

import org.jspecify.annotations.NullMarked;
