/** Declares every {@code calve.*} setting, with its type and default. */
@NullMarked
package dev.calve.core.settings;

import org.jspecify.annotations.NullMarked;
