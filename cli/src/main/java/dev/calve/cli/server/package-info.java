/** Talks to a running service. */
@NullMarked
package dev.calve.cli.server;

import org.jspecify.annotations.NullMarked;
