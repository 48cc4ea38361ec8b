/** The commands that work table by table. */
@NullMarked
package dev.calve.cli.tables;

import org.jspecify.annotations.NullMarked;
