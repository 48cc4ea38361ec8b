/** What the service knows of each table, and its REST routes. */
@NullMarked
package dev.calve.service.tables;

import org.jspecify.annotations.NullMarked;
