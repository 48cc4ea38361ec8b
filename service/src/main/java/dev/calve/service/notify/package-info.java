/** Takes notices from the outbox to owners, by webhook and by mail. */
@NullMarked
package dev.calve.service.notify;

import org.jspecify.annotations.NullMarked;
