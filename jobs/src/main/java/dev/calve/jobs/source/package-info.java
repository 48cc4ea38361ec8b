/** Reads a source file as its table's readers do today, for verifying and rewriting alike. */
@NullMarked
package dev.calve.jobs.source;

import org.jspecify.annotations.NullMarked;
