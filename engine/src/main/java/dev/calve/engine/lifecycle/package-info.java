/** Where a table stands, and which steps a request takes from there. */
@NullMarked
package dev.calve.engine.lifecycle;

import org.jspecify.annotations.NullMarked;
