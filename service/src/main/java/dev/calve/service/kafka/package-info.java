/** Events in, statuses and dead letters out. */
@NullMarked
package dev.calve.service.kafka;

import org.jspecify.annotations.NullMarked;
