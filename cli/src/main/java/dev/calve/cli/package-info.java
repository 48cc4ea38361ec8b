/** The calve command: its entry point, its options and its exit statuses. */
@NullMarked
package dev.calve.cli;

import org.jspecify.annotations.NullMarked;
