/** From a Hive entry to a verified build of it. */
@NullMarked
package dev.calve.engine.convert;

import org.jspecify.annotations.NullMarked;
