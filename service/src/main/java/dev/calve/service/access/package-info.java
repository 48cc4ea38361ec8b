/** Who is calling, what they may do, and the trail of what they did. */
@NullMarked
package dev.calve.service.access;

import org.jspecify.annotations.NullMarked;
