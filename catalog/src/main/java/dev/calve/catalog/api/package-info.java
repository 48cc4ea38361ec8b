/** The roles that a catalog plays, and its entries. */
@NullMarked
package dev.calve.catalog.api;

import org.jspecify.annotations.NullMarked;
