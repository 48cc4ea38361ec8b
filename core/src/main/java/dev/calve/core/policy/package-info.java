/** The policy file, and what it wants done with a table. */
@NullMarked
package dev.calve.core.policy;

import org.jspecify.annotations.NullMarked;
