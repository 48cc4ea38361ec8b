/** The commands migrate, verify and status. */
@NullMarked
package dev.calve.cli.tables;

import org.jspecify.annotations.NullMarked;
