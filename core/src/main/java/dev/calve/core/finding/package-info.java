/** What calve has to say about a table, with stable codes. */
@NullMarked
package dev.calve.core.finding;

import org.jspecify.annotations.NullMarked;
