/** The steps that only read: verify and explain. */
@NullMarked
package dev.calve.engine.steps.inspect;

import org.jspecify.annotations.NullMarked;
