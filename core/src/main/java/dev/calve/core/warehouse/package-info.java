/** The warehouse as a whole: each table's readiness, the totals, and the waves. */
@NullMarked
package dev.calve.core.warehouse;

import org.jspecify.annotations.NullMarked;
