/** Text for people: tables, statuses and progress. */
@NullMarked
package dev.calve.cli.terminal;

import org.jspecify.annotations.NullMarked;
