/** Requests over REST: checking them, storing them, and showing how they fare. */
@NullMarked
package dev.calve.service.requests;

import org.jspecify.annotations.NullMarked;
