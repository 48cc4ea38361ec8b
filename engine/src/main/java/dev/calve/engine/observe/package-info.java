/**
 * Reads a table's state from the catalog and its record, and lists its files. It writes nothing.
 */
@NullMarked
package dev.calve.engine.observe;

import org.jspecify.annotations.NullMarked;
