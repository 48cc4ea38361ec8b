/** Runs the service in a JVM of its own. */
@NullMarked
package dev.calve.cli.serve;

import org.jspecify.annotations.NullMarked;
