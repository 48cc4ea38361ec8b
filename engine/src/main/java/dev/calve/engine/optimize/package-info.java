/** Compacts any Iceberg table's files and manifests, and counts its distinct values. */
@NullMarked
package dev.calve.engine.optimize;

import org.jspecify.annotations.NullMarked;
