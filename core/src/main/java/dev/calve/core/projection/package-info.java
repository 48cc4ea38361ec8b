/** Athena's partition projection. */
@NullMarked
package dev.calve.core.projection;

import org.jspecify.annotations.NullMarked;
