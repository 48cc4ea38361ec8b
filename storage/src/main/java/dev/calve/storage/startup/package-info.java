/** Makes the command and the local worker start faster. */
@NullMarked
package dev.calve.storage.startup;

import org.jspecify.annotations.NullMarked;
