/** The commands for a table that is in use: snapshot, sync, cutover, rollback and finalize. */
@NullMarked
package dev.calve.cli.live;

import org.jspecify.annotations.NullMarked;
