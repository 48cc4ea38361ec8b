/**
 * What every module shares: the error type, the JSON codec, and the reading and writing of units.
 */
@NullMarked
package dev.calve.core;

import org.jspecify.annotations.NullMarked;
