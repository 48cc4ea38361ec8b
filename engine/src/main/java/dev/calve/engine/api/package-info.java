/** What the CLI and the service see of the engine. */
@NullMarked
package dev.calve.engine.api;

import org.jspecify.annotations.NullMarked;
