/** Stock Spark as a user's own reader and writer, with no calve code in it. */
@NullMarked
package dev.calve.sandbox.spark;

import org.jspecify.annotations.NullMarked;
