/** The views that read a table, and how they outlast its conversion. */
@NullMarked
package dev.calve.engine.views;

import org.jspecify.annotations.NullMarked;
