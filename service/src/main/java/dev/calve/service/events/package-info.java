/** Reads catalog events of every shape, and queues their tables for reconciling. */
@NullMarked
package dev.calve.service.events;

import org.jspecify.annotations.NullMarked;
