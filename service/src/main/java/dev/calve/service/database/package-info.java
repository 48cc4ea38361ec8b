/** The database, and the leases and loops through which replicas share its work. */
@NullMarked
package dev.calve.service.database;

import org.jspecify.annotations.NullMarked;
