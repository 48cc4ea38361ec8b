/** The REST routes, and the role that each needs. */
@NullMarked
package dev.calve.service.api;

import org.jspecify.annotations.NullMarked;
