/** Where a table stands: the object that the CLI, REST and the status topic share. */
@NullMarked
package dev.calve.core.status;

import org.jspecify.annotations.NullMarked;
