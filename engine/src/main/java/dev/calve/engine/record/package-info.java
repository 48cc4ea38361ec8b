/** What calve keeps beside a table: its folders, attempts and steps. */
@NullMarked
package dev.calve.engine.record;

import org.jspecify.annotations.NullMarked;
