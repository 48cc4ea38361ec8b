/** A PostgreSQL server for tests. */
@NullMarked
package dev.calve.sandbox.postgres;

import org.jspecify.annotations.NullMarked;
