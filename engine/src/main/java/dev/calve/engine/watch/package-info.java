/** Notices and mends what old clients do to a table between cut-over and finalize. */
@NullMarked
package dev.calve.engine.watch;

import org.jspecify.annotations.NullMarked;
