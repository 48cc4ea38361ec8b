/** What a query scans as Hive and as Iceberg. */
@NullMarked
package dev.calve.core.explain;

import org.jspecify.annotations.NullMarked;
