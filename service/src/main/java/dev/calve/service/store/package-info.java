/** The database, with all of the service's SQL: statuses, queues, leases and the outbox. */
@NullMarked
package dev.calve.service.store;

import org.jspecify.annotations.NullMarked;
