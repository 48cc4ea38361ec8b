/** What the CLI and the service call to work on tables. */
@NullMarked
package dev.calve.engine;

import org.jspecify.annotations.NullMarked;
