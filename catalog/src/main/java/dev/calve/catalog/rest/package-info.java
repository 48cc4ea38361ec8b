/** Iceberg REST catalogs, as the destination of converted tables. */
@NullMarked
package dev.calve.catalog.rest;

import org.jspecify.annotations.NullMarked;
