/** What every module shares: the error type and the JSON codec. */
@NullMarked
package dev.calve.core;

import org.jspecify.annotations.NullMarked;
