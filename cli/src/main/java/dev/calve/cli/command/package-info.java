/** What all commands share: the global options, the exit statuses, and the loop over tables. */
@NullMarked
package dev.calve.cli.command;

import org.jspecify.annotations.NullMarked;
