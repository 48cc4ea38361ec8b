/** Runs inside the stock Spark process. */
@NullMarked
package dev.calve.sandbox.servers.spark;

import org.jspecify.annotations.NullMarked;
