/** What a user or a policy asks of calve. */
@NullMarked
package dev.calve.core.request;

import org.jspecify.annotations.NullMarked;
