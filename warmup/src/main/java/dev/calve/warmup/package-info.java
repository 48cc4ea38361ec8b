/** Makes the command and the local worker start faster. */
@NullMarked
package dev.calve.warmup;

import org.jspecify.annotations.NullMarked;
