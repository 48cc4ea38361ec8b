/** Carries out requests, with the engine in this process or through a running service. */
@NullMarked
package dev.calve.cli.backend;

import org.jspecify.annotations.NullMarked;
