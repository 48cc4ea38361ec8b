/** A real Hive Metastore. */
@NullMarked
package dev.calve.sandbox.metastore;

import org.jspecify.annotations.NullMarked;
