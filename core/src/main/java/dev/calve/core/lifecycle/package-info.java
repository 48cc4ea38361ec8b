/** The states that a table can be in, and what each request calls for in each. */
@NullMarked
package dev.calve.core.lifecycle;

import org.jspecify.annotations.NullMarked;
