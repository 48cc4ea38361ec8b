/** Who is calling, and from which origin. */
@NullMarked
package dev.calve.service.security;

import org.jspecify.annotations.NullMarked;
