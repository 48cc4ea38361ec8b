/** Collects the settings of the service, and of {@code calve doctor}, from their sources. */
@NullMarked
package dev.calve.engine.settings;

import org.jspecify.annotations.NullMarked;
