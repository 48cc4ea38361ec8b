/** Reads catalog events of every shape, and turns them into tables to look at. */
@NullMarked
package dev.calve.service.events;

import org.jspecify.annotations.NullMarked;
