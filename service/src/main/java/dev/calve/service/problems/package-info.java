/** Every error as a problem document. */
@NullMarked
package dev.calve.service.problems;

import org.jspecify.annotations.NullMarked;
